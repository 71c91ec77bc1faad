package command

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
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

	mutex sync.Mutex
	idle  []*server
}

// Answer is what an optimizer gave.
type Answer struct {
	// Module is not validated.
	Module *mir.Module
	Stderr string
}

// Optimize returns the command's output. The error is a *Failure if the command is at fault.
func (o *Optimizer) Optimize(ctx context.Context, m *mir.Module) (*mir.Module, error) {
	answer, err := o.Ask(ctx, m)
	return answer.Module, err
}

// Ask is Optimize, with what the command wrote to standard error.
func (o *Optimizer) Ask(ctx context.Context, m *mir.Module) (Answer, error) {
	exchange := o.runOnce
	if o.Persistent {
		exchange = o.askServer
	}
	result, err := exchange(ctx, m.SourceJSON())
	switch {
	case err != nil:
		return Answer{}, err
	case result.Status != 0:
		return Answer{}, &Failure{Message: "ended with " + result.Ending, Stderr: result.Stderr}
	case len(bytes.TrimSpace(result.Stdout)) == 0:
		return Answer{}, &Failure{Message: "wrote no output", Stderr: result.Stderr}
	}
	optimized, err := mir.Read(bytes.NewReader(result.Stdout), o.MaxOutput)
	if err != nil {
		return Answer{}, &Failure{Message: "wrote something that is not MIR: " + err.Error(), Stderr: result.Stderr}
	}
	return Answer{optimized, result.Stderr}, nil
}

func (o *Optimizer) runOnce(ctx context.Context, input []byte) (Result, error) {
	if !o.mentions("{in}") && !o.mentions("{out}") {
		return o.run(ctx, o.words, input)
	}
	dir, err := newScratch(input)
	if err != nil {
		return Result{}, err
	}
	defer dir.remove()
	result, err := o.run(ctx, o.substituted("{in}", dir.in, "{out}", dir.out), input)
	if err != nil || !o.mentions("{out}") {
		return result, err
	}
	file, err := os.Open(dir.out)
	if result.Stdout = nil; errors.Is(err, fs.ErrNotExist) {
		return result, nil
	} else if err != nil {
		return result, err
	}
	defer func() { _ = file.Close() }()
	result.Stdout, err = io.ReadAll(io.LimitReader(file, o.MaxOutput+1))
	return result, err
}
