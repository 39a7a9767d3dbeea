//go:build full

package httpxtest

const replies = 100_000
