package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/cli/findbot"
	"github.com/clawqa/clawqa/qa/cli/record"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/openclaw/history"
)

func init() { register(newRecordCommand) }

type recordFlags struct {
	state, output string
	list          bool
	last          int
	names         []string
}

func newRecordCommand() *cobra.Command {
	var f recordFlags
	cmd := &cobra.Command{
		Use:   "record [SESSION | EXPORT]",
		Short: "Turn a real conversation into a chat scenario",
		Long: "Record writes a chat scenario that replays a conversation: the latest of the bot on this machine, the session with\n" +
			"that key, or a trajectory export. Names, numbers and secrets are replaced. It changes none of the bot's files.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, strings.Join(args, "")) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.state, "state", "", "the Gateway's state directory (default: that of the bot on this machine)")
	flags.StringVarP(&f.output, "output", "o", "", "the file to write, which must not exist (default: standard output)")
	flags.BoolVar(&f.list, "list", false, "list the sessions, the latest first")
	flags.IntVar(&f.last, "last", 10, "record this many of the last turns")
	flags.StringArrayVar(&f.names, "name", nil, "another name to replace (repeatable)")
	return cmd
}

func (f recordFlags) run(cmd *cobra.Command, source string) (err error) {
	if f.last < 1 {
		return errors.New("--last must be at least 1")
	}
	if f.state == "" {
		f.state = findbot.StateDir()
	}
	var conversation history.Conversation
	if _, missing := os.Stat(source); missing == nil || strings.Contains(source, "/") && !strings.Contains(source, ":") {
		if conversation, err = history.FromFile(source); errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%s is no trajectory export; give a state directory with --state: %w", source, err)
		}
	} else {
		conversation, err = f.readSession(cmd, source)
	}
	if err != nil || f.list {
		return err
	}
	all := len(conversation.Turns)
	conversation.Turns = conversation.Turns[max(0, all-f.last):]
	private := record.Private{Names: f.names, Secrets: findbot.Secrets(f.state)}
	for _, workspace := range []string{conversation.Workspace, filepath.Join(f.state, "workspace")} {
		profile, _ := os.ReadFile(filepath.Join(workspace, history.UserFile)) // A bot need have none.
		private.Names = append(private.Names, history.NamesIn(string(profile))...)
	}
	scenario, err := record.Scenario(conversation, private)
	if err != nil {
		return err
	}
	if err := f.write(cmd, scenario); err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Recorded the last %d of %d turns.\n", len(conversation.Turns), all)
	return nil
}

func (f recordFlags) write(cmd *cobra.Command, scenario []byte) error {
	if f.output == "" {
		_, err := cmd.OutOrStdout().Write(scenario)
		return err
	}
	out, err := os.OpenFile(f.output, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = out.Write(scenario)
	return errors.Join(err, out.Close())
}

// readSession reads the session with that key, or the latest. With --list it prints them all instead.
func (f recordFlags) readSession(cmd *cobra.Command, key string) (history.Conversation, error) {
	scratch, err := os.MkdirTemp("", "clawqa-record-")
	if err != nil {
		return history.Conversation{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	state := history.State{Dir: f.state, Scratch: scratch, Node: sync.OnceValues(func() (string, error) {
		return local.FindNode(cmd.Context(), cmd.ErrOrStderr())
	})}
	sessions, err := state.Sessions(cmd.Context())
	if err != nil {
		return history.Conversation{}, err
	}
	if f.list {
		for _, session := range sessions {
			fmt.Fprintln(cmd.OutOrStdout(), session.Updated.Format(time.DateTime), text.Line(session.Key))
		}
		return history.Conversation{}, nil
	}
	i := slices.IndexFunc(sessions, func(s history.Session) bool { return key == "" || strings.EqualFold(s.Key, key) })
	if i < 0 {
		return history.Conversation{}, fmt.Errorf("%s has no session %q; --list shows those that it has", f.state, key)
	}
	return state.Read(cmd.Context(), sessions[i])
}
