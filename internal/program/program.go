// Package program runs the main function of a program in a pod.
package program

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// Run calls main with a context that ends on SIGINT or SIGTERM. It prints an error, and then exits with 1.
func Run(main func(context.Context) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := main(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "clawqa:", err)
		os.Exit(1)
	}
}
