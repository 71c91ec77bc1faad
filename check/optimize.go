package check

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/evidence/changes"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// asker is an optimizer that is a process. Only a *command.Failure from it is its fault.
type asker interface {
	Ask(context.Context, *mir.Module) (command.Answer, error)
}

// Ask calls an optimizer. The error is a *command.Failure if the optimizer is at fault.
func Ask(ctx context.Context, optimizer Optimizer, m *mir.Module) (answer command.Answer, err error) {
	process, ok := optimizer.(asker)
	if ok {
		return process.Ask(ctx, m)
	}
	defer func() {
		r := recover()
		if r != nil {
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
		malformed := mir.CheckShape(answer.Module)
		if malformed != nil {
			return command.Answer{}, &command.Failure{Message: "returned a malformed module", Stderr: malformed.Error()}
		}
	}
	return answer, err
}

// judgeModule validates the output of a stage, and holds it against the original.
func (c *Checker) judgeModule(ctx context.Context, r *Result, m *mir.Module) {
	r.After, r.AfterProfile, r.agreed, r.Compared = m, nil, false, false
	var invalid *mir.InvalidError
	if m != r.Before && errors.As(mir.Validate(m), &invalid) {
		r.report(Invalid, "the optimized module is not valid: %v", invalid).cause = corpus.Cause{Symptom: corpus.BrokenRule, What: invalid.Rule}
		return
	}
	_, err := m.Entry(r.options.Entry)
	if err != nil && r.Expected.End != outcome.Unavailable {
		r.report(Invalid, "the optimized module has %v", err).cause = corpus.Cause{Symptom: corpus.BrokenRule, What: "no entry function"}
		return
	}
	r.Compared, r.Changed = true, !changes.Identical(r.Before, m)
	if !r.postponed {
		c.compare(ctx, r)
	}
}

func (r *Result) reportFailure(failure *command.Failure) {
	r.After, r.AfterProfile, r.agreed, r.Compared = nil, nil, false, false
	if failure.TimedOut {
		f := r.report(Hang, "the optimizer %s", failure.Message)
		f.Runaway, f.cause = true, corpus.Cause{Symptom: corpus.NoAnswer, What: "optimizer"}
		return
	}
	message, _, _ := strings.Cut(failure.Message, ":")
	f := r.report(Crash, "the optimizer %s", failure.Message)
	f.Runaway, f.Unrepeatable = failure.Flooded, failure.Unrepeatable
	f.Refusal = refusalIn(failure.Status, failure.Stderr)
	f.cause = corpus.Cause{Symptom: corpus.Crashed, What: strings.TrimSuffix(message+": "+gist(failure.Stderr), ": ")}
	if failure.Cause != "" {
		f.cause.What = failure.Cause
	}
}

var (
	// Go and Rust say why they stop before the stack trace; Python says so after it.
	panicLine  = regexp.MustCompile(`(?m)^.*\b(panic|panicked|fatal error|Assertion)\b.*$`)
	particular = regexp.MustCompile(`0x[0-9a-f]+|-?[0-9]+|\S*prepcheck-[0-9]+\S*|'[^']*'|"[^"]*"`)
)

// gist picks the line of a crash's output that says why, without what varies from program to program.
func gist(stderr string) string {
	line := panicLine.FindString(stderr)
	stderr = strings.TrimSpace(stderr)
	if line == "" {
		line = stderr[strings.LastIndexByte(stderr, '\n')+1:]
	}
	return fmt.Sprintf("%.120s", particular.ReplaceAllString(strings.TrimSpace(line), "…"))
}
