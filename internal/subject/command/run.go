package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/prepcheck/prepcheck/internal/base/child"
)

// Failure is a command that started, but gave no usable answer.
type Failure struct {
	// TimedOut is set if it gave none in time, and Flooded if it wrote more than any answer.
	TimedOut, Flooded bool
	// Unrepeatable is set if a persistent process failed on a module that a fresh one takes.
	Unrepeatable bool
	// Status is the exit code, if that is what was wrong.
	Status  int
	Message string
	Stderr  string
	// Cause, if set, is what crashes are folded by, in place of a guess from Stderr.
	Cause string
}

func (f *Failure) Error() string { return f.Message }

// Result is how a process ended.
type Result struct {
	Stdout []byte
	Stderr string
	// Status is the exit code, or -1 after a signal; Ending says either in words.
	Status int
	Ending string
	// CPU is the processor time that it took.
	CPU time.Duration
}

func (c *Command) process(ctx context.Context, words []string) *exec.Cmd {
	process := child.Foreign(ctx, words[0], words[1:]...)
	process.Dir = c.Dir
	process.Env = append(process.Environ(), c.env...)
	return process
}

func (c *Command) cannotStart(err error) error { return fmt.Errorf("cannot start %q: %w", c.Text, err) }

var (
	errTimeout = errors.New("timeout")
	errFlood   = errors.New("flood")
	errEnough  = errors.New("enough")
)

// failure turns the reason why a run's context ended into an error.
func (c *Command) failure(cause error, stderr string) error {
	switch {
	case errors.Is(cause, errTimeout):
		return &Failure{TimedOut: true, Message: fmt.Sprintf("gave no answer in %s (--timeout)", c.Timeout), Stderr: stderr}
	case errors.Is(cause, errFlood):
		return &Failure{Flooded: true, Message: fmt.Sprintf("wrote more than the limit of %d bytes (--max-file-size)", c.MaxOutput), Stderr: stderr}
	}
	return cause
}

// request says how a command is run once.
type request struct {
	words []string
	stdin []byte
	// answerFile, if set, takes the place of standard output, and is held to the same limit.
	answerFile string
	// keep is how much of standard output is wanted: all of it, none, or the first so many bytes.
	keep int64
	// memory, if above 0, bounds its address space.
	memory uint64
}

const (
	keepAll  = 0
	keepNone = -1
)

// run returns a *Failure if the process takes too long or writes too much. Any
// other error is no fault of the command's.
func (c *Command) run(ctx context.Context, r request) (Result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timeout, mostOutput := c.limits(ctx)
	stdout, stderr := &cappedBuffer{limit: mostOutput, overflow: func() { cancel(errFlood) }}, &excerpt{}
	process := c.process(ctx, r.words)
	process.Stdout, process.Stderr = stdout, stderr
	if len(r.stdin) > 0 {
		process.Stdin = bytes.NewReader(r.stdin)
	}
	if r.keep == keepNone {
		process.Stdout = nil
	} else if r.keep != keepAll {
		stdout.limit, stdout.overflow = r.keep, func() { cancel(errEnough) }
	}
	err := process.Start()
	if err != nil {
		return Result{}, cmp.Or(context.Cause(ctx), c.cannotStart(err))
	}
	if r.memory > 0 {
		child.Confine(process, r.memory)
	}
	if r.answerFile != "" {
		go watchSize(ctx, r.answerFile, mostOutput, func() { cancel(errFlood) })
	}
	timer := time.AfterFunc(timeout, func() { cancel(errTimeout) })
	_ = child.Wait(process) // ProcessState and the context say more than the error does
	timer.Stop()
	_ = child.KillGroup(process)
	cpu := process.ProcessState.UserTime() + process.ProcessState.SystemTime()
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errEnough):
		return Result{stdout.bytes(), stderr.String(), -1, "a kill, as it went on printing", cpu}, nil
	case cause != nil:
		return Result{}, c.failure(cause, stderr.String())
	}
	return Result{stdout.bytes(), stderr.String(), process.ProcessState.ExitCode(), process.ProcessState.String(), cpu}, nil
}

func (c *Command) substituted(pairs ...string) []string {
	replacer, words := strings.NewReplacer(pairs...), slices.Clone(c.words)
	for i := range words {
		words[i] = replacer.Replace(words[i])
	}
	return words
}

// RunOn runs the command on a temporary file with these contents. Its path replaces {}, or
// else becomes the last argument. A command that prints far more than expected is cut short.
func (c *Command) RunOn(ctx context.Context, contents []byte, expectedOutput int) (Result, error) {
	const slack = 64 << 10
	return c.runOn(ctx, contents, int64(expectedOutput)+slack)
}

// Test is RunOn for a command that answers with its exit code, and may print anything.
func (c *Command) Test(ctx context.Context, contents []byte) (Result, error) {
	return c.runOn(ctx, contents, keepNone)
}

func (c *Command) runOn(ctx context.Context, contents []byte, keep int64) (Result, error) {
	dir, err := newScratch(contents)
	if err != nil {
		return Result{}, err
	}
	defer dir.remove()
	words := c.substituted("{}", dir.in)
	if !c.mentions("{}") {
		words = append(words, dir.in)
	}
	return c.run(ctx, request{words: words, keep: keep})
}
