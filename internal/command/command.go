// Package command runs someone else's optimizer, runner or test as a process.
// Whatever the process does, it ends in time, and takes its children with it.
package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"mvdan.cc/sh/v3/shell"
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

	env, words []string
}

var assignment = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*=`)

// Parse reads a command line, which may start with VAR=value, and checks that its program exists.
func Parse(text string) (*Command, error) {
	words, err := shell.Fields(text, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot read the command %q: %w (it runs without a shell; for a pipeline, use sh -c '…')", text, err)
	}
	start := slices.IndexFunc(words, func(word string) bool { return !assignment.MatchString(word) })
	if start < 0 {
		return nil, fmt.Errorf("the command %q names no program", text)
	}
	if _, err := exec.LookPath(words[start]); err != nil {
		return nil, fmt.Errorf("cannot start %q: %w", text, err)
	}
	return &Command{Text: text, Timeout: DefaultTimeout, MaxOutput: DefaultMaxOutput, env: words[:start], words: words[start:]}, nil
}

type hurry struct{}

// Hurried returns a context under which commands get a tenth of their Timeout.
func Hurried(ctx context.Context) context.Context { return context.WithValue(ctx, hurry{}, true) }

func (c *Command) timeout(ctx context.Context) time.Duration {
	if ctx.Value(hurry{}) != nil {
		return c.Timeout / 10
	}
	return c.Timeout
}

func (c *Command) mentions(placeholder string) bool {
	return slices.ContainsFunc(c.words, func(word string) bool { return strings.Contains(word, placeholder) })
}

// Failure is a command that started, but gave no usable answer.
type Failure struct {
	// TimedOut is set if it gave none in time.
	TimedOut bool
	Message  string
	Stderr   string
}

func (f *Failure) Error() string { return f.Message }

// Result is how a process ended.
type Result struct {
	Stdout []byte
	Stderr string
	// Status is the exit code, or -1 after a signal; Ending says either in words.
	Status int
	Ending string
}

// process prepares a process that leads its own group, so that its children can be ended with it.
func (c *Command) process(ctx context.Context, words []string) *exec.Cmd {
	process := exec.CommandContext(ctx, words[0], words[1:]...)
	process.Env = append(os.Environ(), c.env...)
	process.SysProcAttr = ownGroup()
	process.Cancel = func() error { return killGroup(process) }
	process.WaitDelay = time.Second // for a child that keeps a pipe open
	return process
}

func killGroup(process *exec.Cmd) error {
	if err := syscall.Kill(-process.Process.Pid, syscall.SIGKILL); !errors.Is(err, syscall.ESRCH) {
		return err
	}
	return nil
}

func (c *Command) cannotStart(err error) error { return fmt.Errorf("cannot start %q: %w", c.Text, err) }

var (
	errTimeout = errors.New("timeout")
	errFlood   = errors.New("flood")
)

// failure turns the reason why a run's context ended into an error.
func (c *Command) failure(cause error, stderr string) error {
	switch {
	case errors.Is(cause, errTimeout):
		return &Failure{true, fmt.Sprintf("gave no answer in %s (--timeout)", c.Timeout), stderr}
	case errors.Is(cause, errFlood):
		return &Failure{false, fmt.Sprintf("wrote more than the limit of %d bytes (--max-file-size)", c.MaxOutput), stderr}
	}
	return cause
}

// run returns a *Failure if the process takes too long or writes too much. Any
// other error is no fault of the command's.
func (c *Command) run(ctx context.Context, words []string, stdin []byte) (Result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stdout, stderr := &cappedBuffer{limit: c.MaxOutput, overflow: func() { cancel(errFlood) }}, &excerpt{}
	process := c.process(ctx, words)
	process.Stdin, process.Stdout, process.Stderr = bytes.NewReader(stdin), stdout, stderr
	if err := process.Start(); err != nil {
		return Result{}, cmp.Or(context.Cause(ctx), c.cannotStart(err))
	}
	timer := time.AfterFunc(c.timeout(ctx), func() { cancel(errTimeout) })
	_ = process.Wait() // ProcessState and the context say more than the error does
	timer.Stop()
	_ = killGroup(process)
	if ctx.Err() != nil {
		return Result{}, c.failure(context.Cause(ctx), stderr.String())
	}
	return Result{stdout.data, stderr.String(), process.ProcessState.ExitCode(), process.ProcessState.String()}, nil
}

func (c *Command) substituted(pairs ...string) []string {
	replacer, words := strings.NewReplacer(pairs...), slices.Clone(c.words)
	for i := range words {
		words[i] = replacer.Replace(words[i])
	}
	return words
}

// RunOn runs the command on a temporary file with these contents. Its path
// replaces {}, or else becomes the last argument.
func (c *Command) RunOn(ctx context.Context, contents []byte) (Result, error) {
	dir, err := newScratch(contents)
	if err != nil {
		return Result{}, err
	}
	defer dir.remove()
	words := c.substituted("{}", dir.in)
	if !c.mentions("{}") {
		words = append(words, dir.in)
	}
	return c.run(ctx, words, nil)
}
