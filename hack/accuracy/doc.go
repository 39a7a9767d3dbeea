// Package accuracy measures the check of a user's bot against real Gateways: what it catches, and whether it cries wolf.
package accuracy
