//go:build !full

package httpxtest

const replies = 1000
