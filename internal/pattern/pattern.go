// Package pattern compiles a user's regular expressions within a budget. A few bytes of one can stand for millions of
// instructions, so each is measured first.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// The limits on size, which is about the number of instructions that a pattern compiles to.
const (
	MaxPattern = 20_000
	MaxFile    = 200_000
	MaxRun     = 4_000_000
)

// What is slow to parse, or large to keep, counts for more than one instruction.
const (
	leastSize        = 10
	unicodeClassSize = 100
	foldedPerUnit    = 64
	boundsPerUnit    = 32
)

// ErrTooLarge is wrapped by the error for a pattern that is past a limit.
var ErrTooLarge = errors.New("past the size limit")

// Budget is the budget of all the files that are read together. The zero value is unspent.
type Budget struct{ spent int }

// File is the budget of one file.
type File struct {
	run   *Budget
	spent int
}

// File returns the budget of the run's next file.
func (r *Budget) File() *File { return &File{run: r} }

// Alone returns the budget of a file that is read on its own.
func Alone() *File { return new(Budget).File() }

// Compile returns a pattern that ignores case, if the budget has room for it.
func (f *File) Compile(source string) (*regexp.Regexp, error) {
	reading := leastSize + readingSize(source)
	// A pattern that does not parse has cost its reading all the same.
	if err := f.spend(reading, reading); err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(source, syntax.Perl|syntax.FoldCase)
	size := MaxPattern + 1
	if err == nil {
		size = sizeOf(tree)
	} else if refusal, ok := errors.AsType[*syntax.Error](err); !ok || refusal.Code != syntax.ErrLarge {
		return nil, err
	}
	if err := f.spend(size, max(size-reading, 0)); err != nil {
		return nil, err
	}
	return regexp.Compile("(?i)" + source)
}

// spend takes an amount for a pattern of that size.
func (f *File) spend(size, amount int) error {
	if size > MaxPattern {
		return fmt.Errorf("the pattern is %w of %d; shorten it, or repeat less with {n}", ErrTooLarge, MaxPattern)
	}
	f.spent += amount
	f.run.spent += amount
	switch {
	case f.spent > MaxFile:
		return fmt.Errorf("with this one, the file's patterns are %w of %d", ErrTooLarge, MaxFile)
	case f.run.spent > MaxRun:
		return fmt.Errorf("with this one, the patterns of all the scenarios are %w of %d", ErrTooLarge, MaxRun)
	}
	return nil
}

// costly finds Unicode classes, and the upper ends of ranges beyond ASCII, whose every letter the parser folds.
var costly = regexp.MustCompile(`\\[pP]|-(?:\\x\{([[:xdigit:]]+)\}|([^\x00-\x7f]))`)

// readingSize is what parsing costs, which must be known without parsing.
func readingSize(source string) int {
	size := utf8.RuneCountInString(source)
	if size > MaxPattern {
		return size
	}
	for _, found := range costly.FindAllStringSubmatch(source, -1) {
		switch hex, letter := found[1], found[2]; {
		case hex != "":
			last, _ := strconv.ParseInt(hex, 16, 32) // One that is too large gives the largest.
			size += int(min(last, lastFolded)) / foldedPerUnit
		case letter != "":
			size += int(min(int64([]rune(letter)[0]), lastFolded)) / foldedPerUnit
		default:
			size += unicodeClassSize
		}
	}
	return size
}

var lastFolded = int64(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi)

// sizeOf counts a tree with its repeats written out. The parser keeps nested repeats within a product of 1,000.
func sizeOf(tree *syntax.Regexp) int {
	size := 0
	for _, part := range tree.Sub {
		size += sizeOf(part)
	}
	switch tree.Op {
	case syntax.OpLiteral:
		return len(tree.Rune)
	case syntax.OpCharClass:
		return 1 + len(tree.Rune)/boundsPerUnit
	case syntax.OpRepeat:
		return size*max(tree.Min, tree.Max, 1) + max(tree.Max-tree.Min, 2)
	case syntax.OpConcat:
		return size
	default:
		return size + 1 + len(tree.Sub)
	}
}
