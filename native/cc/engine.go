package cc

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/outcome"
)

// Engine is an outcome.Engine. It compiles a batch into one executable, and starts that once for each job.
type Engine struct{ native.Options }

// Build compiles a job into an executable that runs by itself, on its own command line and environment.
func (e Engine) Build(ctx context.Context, path string, job outcome.Job) error {
	job.Args = nil
	unit, programs, err := e.lower(job)
	if err != nil {
		return err
	}
	traced := programs[0][len(programs[0])-1]
	return e.compile(ctx, unit, source(unit, programs, standaloneHost(traced, job.Limits)), path)
}

// Compile compiles jobs into an executable that reports how each run ends.
func (e Engine) Compile(ctx context.Context, path string, jobs ...outcome.Job) (*Executable, error) {
	unit, programs, err := e.lower(jobs...)
	if err != nil {
		return nil, err
	}
	return &Executable{path, programs}, e.compile(ctx, unit, source(unit, programs, reportingSource), path)
}

// lower returns, for each job, its program in each tier that a run may need.
func (e Engine) lower(jobs ...outcome.Job) (*native.Unit, [][]*native.Program, error) {
	first := e.Tier
	if first == native.Quick { // C compiles a call no faster than its body, so only the effort changes
		first = native.General
	}
	unit := native.NewUnit(e.Options)
	programs := make([][]*native.Program, len(jobs))
	for i, job := range jobs {
		for _, tier := range []native.Tier{first, native.General} {
			program, err := unit.Lower(job, tier)
			if err != nil {
				return nil, nil, err
			}
			programs[i] = append(programs[i], program)
			if program.Tier != native.Fast {
				break
			}
		}
	}
	return unit, programs, nil
}

func (e Engine) compile(ctx context.Context, unit *native.Unit, source []byte, path string) error {
	compiler, err := FindCompiler()
	if err != nil {
		return err
	}
	// Each float operation rounds by itself.
	flags := []string{"-ffp-contract=off", "-pthread", "-w"}
	if e.Tier == native.Quick || unit.Huge {
		flags = append(flags, "-O0")
	}
	return compiler.Compile(ctx, source, path, flags...)
}

// Run compiles the jobs, and runs each.
func (e Engine) Run(ctx context.Context, jobs ...outcome.Job) []outcome.Outcome {
	return native.Outcomes(e.Measure(ctx, jobs...))
}

// Measure is Run, with what each run cost.
func (e Engine) Measure(ctx context.Context, jobs ...outcome.Job) []native.Result {
	results := make([]native.Result, len(jobs))
	began := time.Now()
	var executable *Executable
	dir, err := os.MkdirTemp("", "prepcheck-")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }()
		executable, err = e.Compile(ctx, filepath.Join(dir, "program"), jobs...)
	}
	compiling := time.Since(began)
	for i, job := range jobs {
		switch {
		case ctx.Err() != nil:
			results[i].End = outcome.Interrupted
		case err == nil:
			results[i] = executable.Run(ctx, i, job.Setup)
			results[i].CompileTime = compiling / time.Duration(len(jobs))
		case len(jobs) > 1 && !errors.Is(err, ErrNoCompiler): // one program must not fail its neighbours
			results[i] = e.Measure(ctx, job)[0]
		default:
			results[i].Detail = err.Error()
		}
	}
	return results
}
