package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

// PairedSender is someone whose pairing request was approved.
type PairedSender struct {
	Channel string `json:"channel"`
	Account string `json:"account"`
	ID      string `json:"id"`
}

// PairedSenders lists those of every channel.
func (s Store) PairedSenders(ctx context.Context) ([]PairedSender, error) {
	if s.sql().PairedSenders.SQL == "" {
		senders, err := s.pairedInFiles()
		return senders, verdict.WithReason(ctx, verdict.ReasonRunnerFault, err)
	}
	rows, err := s.queryState(ctx, s.sql().PairedSenders)
	senders := make([]PairedSender, len(rows))
	for i, row := range rows {
		err = cmp.Or(err, rpc.Decode("a pairing", json.RawMessage(row.JSON), &senders[i], "channel", "account", "id"))
	}
	return senders, err
}

// pairedInFiles reads the files <channel>-<account>-allowFrom.json, of which the Gateway makes each with its first pairing.
func (s Store) pairedInFiles() ([]PairedSender, error) {
	senders, dir := []PairedSender{}, filepath.Join(s.Programs.Info.StateDir, openclaw.CredentialsDir)
	files, err := s.Files.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return senders, nil
	}
	for _, file := range files {
		name, isPairings := strings.CutSuffix(file.Name(), openclaw.PairingsSuffix)
		if !isPairings {
			continue
		}
		// A channel's id may hold a hyphen too, as qa-channel's does.
		channel, isDefault := strings.CutSuffix(name, "-default")
		account := ""
		if !isDefault {
			channel, account, _ = strings.Cut(name, "-")
		}
		var stored struct{ AllowFrom []string }
		data, err := s.Files.ReadFile(filepath.Join(dir, file.Name()))
		if err = cmp.Or(err, rpc.Decode("a file of pairings", data, &stored, "allowFrom")); err != nil {
			return nil, err
		}
		for _, id := range stored.AllowFrom {
			senders = append(senders, PairedSender{channel, cmp.Or(account, "default"), id})
		}
	}
	return senders, err
}
