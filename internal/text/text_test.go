package text

import "testing"

func TestSafeLeavesNothingForATerminalToActOn(t *testing.T) {
	const want = "red\n\tok 👩‍💻\\u001b[2J\\u000d\n : :x\ufffd"
	if got := Safe("\x1b[31mred\x1b[0m\r\n\tok 👩‍💻\x1b[2J\r\r\n ::x\xff"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCutsSplitNoCharacter(t *testing.T) {
	const long = "éééééééé"
	for _, c := range []struct {
		cut   func(string, int) string
		limit int
		want  string
	}{
		{First, 3, "é"}, {Last, 3, "é"}, {Head, 3, "é… [14 more bytes cut]"}, {Tail, 3, "[14 earlier bytes cut] …é"}, {Ends, 13, "é [cut] é"},
		{First, 16, long}, {Last, 16, long}, {Head, 16, long}, {Tail, 16, long}, {Ends, 16, long},
	} {
		if got := c.cut(long, c.limit); got != c.want {
			t.Errorf("cut to %d bytes: got %q, want %q", c.limit, got, c.want)
		}
	}
}
