package check

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/prepcheck/prepcheck/internal/command"
	"github.com/prepcheck/prepcheck/mir"
)

// asker is an optimizer that is a process. Only a *command.Failure from it is its fault.
type asker interface {
	Ask(context.Context, *mir.Module) (command.Answer, error)
}

// Ask calls an optimizer. The error is a *command.Failure if the optimizer is at fault.
func Ask(ctx context.Context, optimizer Optimizer, m *mir.Module) (answer command.Answer, err error) {
	if process, ok := optimizer.(asker); ok {
		return process.Ask(ctx, m)
	}
	defer func() {
		if r := recover(); r != nil {
			err = &command.Failure{Message: "panicked", Stderr: fmt.Sprintf("panic: %v\n\n%s", r, debug.Stack())}
		}
	}()
	var failure *command.Failure
	switch answer.Module, err = optimizer.Optimize(ctx, m); {
	case ctx.Err() != nil:
		return answer, context.Cause(ctx)
	case err != nil && !errors.As(err, &failure):
		return answer, &command.Failure{Message: "returned an error", Stderr: err.Error()}
	case err == nil && answer.Module == nil:
		return answer, &command.Failure{Message: "returned no module"}
	case err == nil:
		if malformed := mir.CheckShape(answer.Module); malformed != nil {
			return command.Answer{}, &command.Failure{Message: "returned a malformed module", Stderr: malformed.Error()}
		}
	}
	return answer, err
}

// optimize gives r a valid optimized module, or a finding.
func (c *Checker) optimize(ctx context.Context, r *Result) error {
	if r.After == nil && c.Optimizer == nil {
		r.After = r.Before
		return nil
	}
	if r.After == nil {
		answer, err := Ask(ctx, c.Optimizer, r.Before)
		var failure *command.Failure
		if errors.As(err, &failure) {
			r.reportFailure(failure)
			return nil
		} else if err != nil {
			return err
		}
		r.After, r.stderr = answer.Module, answer.Stderr
	}
	var invalid *mir.InvalidError
	if errors.As(mir.Validate(r.After), &invalid) {
		r.report(Invalid, "the optimized module is not valid: %v", invalid).cause = invalid.Rule
	} else if _, err := r.After.Entry(c.Entry); err != nil && r.Expected.Conclusive() {
		r.report(Invalid, "the optimized module has %v", err).cause = "no entry function"
	}
	return nil
}

func (r *Result) reportFailure(failure *command.Failure) {
	r.stderr = failure.Stderr
	if failure.TimedOut {
		f := r.report(Hang, "the optimizer %s", failure.Message)
		f.Runaway, f.cause = true, "the optimizer gives no answer"
		return
	}
	message, _, _ := strings.Cut(failure.Message, ":")
	f := r.report(Crash, "the optimizer %s", failure.Message)
	f.Runaway, f.Unrepeatable = failure.Flooded, failure.Unrepeatable
	f.cause = strings.TrimSuffix(message+": "+gist(failure.Stderr), ": ")
}

var (
	// Go and Rust say why they stop before the stack trace; Python says so after it.
	panicLine  = regexp.MustCompile(`(?m)^.*\b(panic|panicked|fatal error|Assertion)\b.*$`)
	particular = regexp.MustCompile(`0x[0-9a-f]+|-?[0-9]+|\S*prepcheck-[0-9]+\S*|'[^']*'|"[^"]*"`)
)

// gist picks the line of a crash's output that says why, without what varies from program to program.
func gist(stderr string) string {
	line := panicLine.FindString(stderr)
	if stderr = strings.TrimSpace(stderr); line == "" {
		line = stderr[strings.LastIndexByte(stderr, '\n')+1:]
	}
	return fmt.Sprintf("%.120s", particular.ReplaceAllString(strings.TrimSpace(line), "…"))
}
