package main

import (
	"encoding/json"
	"fmt"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/stage"
)

// newStageCommand is here, and not in clawqa-init, because the drivers embed their plugins.
func newStageCommand() *cobra.Command {
	var dir string
	var private []string
	var settings transportFlag
	cmd := &cobra.Command{
		Use:   "stage PROGRAM...",
		Short: "Copy programs and a transport's embedded plugins to where a lab's containers mount them",
		RunE: func(_ *cobra.Command, programs []string) error {
			// The umask is 0 in some containers, and the Gateway blocks a world-writable plugin.
			syscall.Umask(0o022)
			factory, err := settings.open()
			if err != nil {
				return err
			}
			for _, name := range private {
				if err := os.MkdirAll(name, 0o700); err != nil {
					return err
				}
			}
			return stage.Volume(dir).AddOwn(programs, factory.Plugins, factory.Embedded)
		},
	}
	cmd.Flags().StringVar(&dir, "dir", "/lab/tools", "directory to fill")
	cmd.Flags().StringArrayVar(&private, "make", nil, "a directory to make for the pod's user alone (repeatable)")
	settings.bind(cmd)
	return cmd
}

func newCheckAdapterCommand() *cobra.Command {
	var settings transportFlag
	cmd := &cobra.Command{
		Use:   "check-adapter",
		Short: "Check that the image that this runs in is the adapter that the suite describes",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			factory, err := settings.open()
			if err != nil {
				return err
			}
			return factory.CheckCompanion()
		},
	}
	settings.bind(cmd)
	return cmd
}

// transportFlag is a suite's spec.transport as JSON.
type transportFlag string

func (f *transportFlag) bind(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(f), "transport", "", "the suite's spec.transport, as JSON")
}

// open returns the zero value if the flag is not set.
func (f *transportFlag) open() (transport.Factory, error) {
	if *f == "" {
		return transport.Factory{}, nil
	}
	var settings v1alpha1.Transport
	if err := json.Unmarshal([]byte(*f), &settings); err != nil {
		return transport.Factory{}, fmt.Errorf("--transport: %w", err)
	}
	return transport.Open(settings)
}
