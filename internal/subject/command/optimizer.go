package command

import (
	"bytes"
	"context"
	"errors"
	"os"
	"sync"

	"github.com/prepcheck/prepcheck/mir"
)

// Optimizer is a command that optimizes modules. It reads one on standard input,
// or from the file {in}, and writes one to standard output, or to the file {out}.
type Optimizer struct {
	*Command
	// Persistent keeps processes running, and gives each a module a line.
	Persistent bool
	// InProcess, if set, is the command's program, and no process is started.
	InProcess InProcess

	mutex sync.Mutex
	idle  []*server
}

// Answer is what an optimizer gave.
type Answer struct {
	// Module is not validated.
	Module *mir.Module
	Stderr string
	// Ran lists the lines of an InProcess program that this module reached. It is set with a *Failure too.
	Ran []mir.Source
}

// Optimize returns the command's output. The error is a *Failure if the command is at fault.
func (o *Optimizer) Optimize(ctx context.Context, m *mir.Module) (*mir.Module, error) {
	answer, err := o.Ask(ctx, m)
	return answer.Module, err
}

// Ask is Optimize, with what the command wrote to standard error.
func (o *Optimizer) Ask(ctx context.Context, m *mir.Module) (Answer, error) {
	input := m.SourceJSON()
	if o.InProcess != nil {
		return o.askInProcess(ctx, input)
	}
	if !o.Persistent {
		return o.answerIn(o.runOnce(ctx, input))
	}
	s := o.takeIdle()
	if s == nil {
		return o.askFresh(ctx, input)
	}
	answer, err := o.answerIn(o.askServer(ctx, s, input))
	var failure *Failure
	if !errors.As(err, &failure) || failure.TimedOut || failure.Flooded {
		return answer, err
	}
	_, err = o.askFresh(ctx, input)
	if err != nil {
		return Answer{}, err
	}
	failure.Unrepeatable, failure.Message = true, "fails after earlier modules, but not on this one alone: it "+failure.Message
	return Answer{}, failure
}

func (o *Optimizer) askFresh(ctx context.Context, input []byte) (Answer, error) {
	s, err := o.startServer()
	if err != nil {
		return Answer{}, err
	}
	return o.answerIn(o.askServer(ctx, s, input))
}

func (o *Optimizer) answerIn(result Result, err error) (Answer, error) {
	switch {
	case err != nil:
		return Answer{}, err
	case result.Status != 0:
		return Answer{}, &Failure{Message: "ended with " + result.Ending, Status: result.Status, Stderr: result.Stderr}
	case len(bytes.TrimSpace(result.Stdout)) == 0:
		return Answer{}, &Failure{Message: "wrote no output", Stderr: result.Stderr}
	}
	optimized, err := mir.Read(bytes.NewReader(result.Stdout), o.MaxOutput)
	if err != nil {
		return Answer{}, &Failure{Message: "wrote something that is not MIR: " + err.Error(), Stderr: result.Stderr}
	}
	return Answer{Module: optimized, Stderr: result.Stderr}, nil
}

func (o *Optimizer) runOnce(ctx context.Context, input []byte) (Result, error) {
	r := request{words: o.words, stdin: input}
	if o.mentions("{in}") || o.mentions("{out}") {
		dir, err := newScratch(input)
		if err != nil {
			return Result{}, err
		}
		defer dir.remove()
		r.words = o.substituted("{in}", dir.in, "{out}", dir.out)
		if o.mentions("{out}") {
			r.answerFile, r.keep = dir.out, keepNone
		}
	}
	result, err := o.run(ctx, r)
	if err != nil || r.answerFile == "" {
		return result, err
	}
	switch info, missing := os.Stat(r.answerFile); {
	case missing != nil || !info.Mode().IsRegular():
	case info.Size() > o.MaxOutput:
		err = o.failure(errFlood, result.Stderr)
	default:
		result.Stdout, err = os.ReadFile(r.answerFile)
	}
	return result, err
}
