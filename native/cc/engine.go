package cc

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/prepcheck/prepcheck/internal/child"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/lir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Engine is an outcome.Engine. It compiles a batch into one executable, and starts that once for each job.
type Engine struct{ native.Options }

// Build compiles jobs into an executable, which runs the first when started without arguments.
func (e Engine) Build(ctx context.Context, executable string, jobs ...outcome.Job) error {
	compiler, err := FindCompiler()
	if err != nil {
		return err
	}
	tiers := []native.Tier{e.Tier}
	if e.Tier == native.Fast {
		tiers = append(tiers, native.General)
	}
	// Memory is untyped, and each float operation rounds by itself.
	flags := []string{"-fno-strict-aliasing", "-ffp-contract=off", "-pthread", "-w"}
	if e.Tier == native.Quick || slices.ContainsFunc(jobs, func(job outcome.Job) bool { return native.IsHuge(job.Module) }) { // C compiles a call no faster than its body, so only the effort changes
		tiers, flags = []native.Tier{native.General}, append(flags, "-O0")
	}
	unit := native.NewUnit(e.Options)
	programs := make([][]*lir.Func, len(jobs))
	for i, job := range jobs {
		for _, tier := range tiers {
			start, err := unit.Lower(job, tier)
			if err != nil {
				return err
			}
			programs[i] = append(programs[i], start)
		}
	}
	return compiler.Compile(ctx, source(unit, programs), executable, flags...)
}

// Run compiles the jobs, and runs each.
func (e Engine) Run(ctx context.Context, jobs ...outcome.Job) []outcome.Outcome {
	return native.Outcomes(e.Measure(ctx, jobs...))
}

// Measure is Run, with what each run cost.
func (e Engine) Measure(ctx context.Context, jobs ...outcome.Job) []native.Result {
	results := make([]native.Result, len(jobs))
	began := time.Now()
	dir, err := os.MkdirTemp("", "prepcheck-")
	executable := filepath.Join(dir, "program")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }()
		err = e.Build(ctx, executable, jobs...)
	}
	compiling := time.Since(began)
	for i, job := range jobs {
		switch {
		case ctx.Err() != nil:
			results[i].End = outcome.Interrupted
		case err == nil:
			results[i] = Execute(ctx, executable, i, job.Stdout)
			results[i].CompileTime = compiling / time.Duration(len(jobs))
		case len(jobs) > 1 && !errors.Is(err, ErrNoCompiler): // one program must not fail its neighbours
			results[i] = e.Measure(ctx, job)[0]
		default:
			results[i].Detail = err.Error()
		}
	}
	return results
}

// Execute runs one of the programs of an executable from Build.
func Execute(ctx context.Context, executable string, program int, stdout io.Writer) native.Result {
	reader, writer, err := os.Pipe()
	if err != nil {
		return native.Result{Outcome: outcome.Outcome{Detail: err.Error()}}
	}
	defer func() { _ = reader.Close() }()
	var output, stderr bytes.Buffer
	process := child.Command(ctx, executable, "--report", strconv.Itoa(program))
	process.Stdout, process.Stderr, process.ExtraFiles = &output, &stderr, []*os.File{writer}
	if stdout != nil {
		process.Stdout = stdout
	}
	err = process.Start()
	_ = writer.Close()
	if err != nil {
		return native.Result{Outcome: outcome.Outcome{Detail: err.Error()}}
	}
	report, _ := io.ReadAll(reader)
	err = process.Wait()
	result := native.Result{CPUTime: process.ProcessState.UserTime() + process.ProcessState.SystemTime()}
	const headerBytes = 24
	word := func(i int) int64 { return int64(binary.NativeEndian.Uint64(report[8*i:])) }
	switch {
	case ctx.Err() != nil:
		result.End = outcome.Interrupted
	case err != nil || len(report) < headerBytes || stderr.Len() > 0: // a sanitizer may only complain
		result.Outcome = native.Fault(fmt.Sprintf("%s: %.1000s", process.ProcessState, stderr.Bytes()))
	default:
		result.Outcome, result.GaveUp = native.Report{End: word(0), Trap: word(1), Bytes: report[headerBytes:]}.Outcome(), word(2) != 0
	}
	result.Output = output.Bytes()
	return result
}
