// Package command runs someone else's optimizer, runner or test as a process.
// Whatever the process does, it ends in time, and takes its children with it.
package command

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"
)

// The defaults of a Command.
const (
	DefaultTimeout   = 10 * time.Second
	DefaultMaxOutput = 256 << 20
)

// keptStderr is how much of the start, and of the end, of standard error is kept.
const keptStderr = 4 << 10

// Command is a command line, split into words as a shell would but run without one.
type Command struct {
	// Text is the command line as it was given.
	Text string
	// Timeout and MaxOutput bound each run.
	Timeout   time.Duration
	MaxOutput int64
	// Dir is the folder that it runs in; empty for the current one.
	Dir string

	env, words []string
}

var assignment = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*=`)

// Parse reads a command line, which may start with VAR=value, and checks that its program exists.
func Parse(text string) (*Command, error) { return ParseIn("", text) }

// ParseIn is Parse for a command that runs in dir, which is absolute or empty.
func ParseIn(dir, text string) (*Command, error) {
	c, err := Split(text)
	if err != nil {
		return nil, err
	}
	c.Dir = dir
	if dir != "" && strings.Contains(c.words[0], "/") && !filepath.IsAbs(c.words[0]) {
		c.words[0] = filepath.Join(dir, c.words[0])
	}
	return c, c.Check()
}

// Check returns an error if the command's program does not exist.
func (c *Command) Check() error {
	_, err := exec.LookPath(c.words[0])
	if err != nil {
		return c.cannotStart(err)
	}
	return nil
}

// Split is Parse without the check.
func Split(text string) (*Command, error) {
	words, err := shell.Fields(text, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot read the command %q: %w (it runs without a shell; for a pipeline, use sh -c '…')", text, err)
	}
	start := slices.IndexFunc(words, func(word string) bool { return !assignment.MatchString(word) })
	if start < 0 {
		return nil, fmt.Errorf("the command %q names no program", text)
	}
	return &Command{Text: text, Timeout: DefaultTimeout, MaxOutput: DefaultMaxOutput, env: words[:start], words: words[start:]}, nil
}

type hurry struct{}

// Hurried returns a context under which commands get a tenth of their Timeout and MaxOutput.
func Hurried(ctx context.Context) context.Context { return context.WithValue(ctx, hurry{}, true) }

func (c *Command) limits(ctx context.Context) (timeout time.Duration, output int64) {
	if ctx.Value(hurry{}) != nil {
		return c.Timeout / 10, c.MaxOutput / 10
	}
	return c.Timeout, c.MaxOutput
}

func (c *Command) mentions(placeholder string) bool {
	return slices.ContainsFunc(c.words, func(word string) bool { return strings.Contains(word, placeholder) })
}

// Quoted returns a word as a shell needs it.
func Quoted(word string) string {
	text, err := syntax.Quote(word, syntax.LangBash)
	if err == nil {
		return text
	}
	return strconv.Quote(word)
}
