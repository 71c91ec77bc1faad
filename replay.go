package prepcheck

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/report"
)

// stored is a program that is not generated.
type stored struct {
	name   string
	module *mir.Module
}

func builtInPrograms() []stored {
	var programs []stored
	for _, program := range corpus.Programs() {
		programs = append(programs, stored{"the built-in " + program.Name, program.Module()})
	}
	return programs
}

func (r *gateRun) readDirs() ([]stored, error) {
	var programs []stored
	for _, dir := range r.Dirs {
		entries, err := corpus.Find(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			m, err := entry.Read(mir.DefaultMaxFileSize)
			if err != nil {
				return nil, err
			}
			programs = append(programs, stored{entry.Path, m})
		}
	}
	return programs, nil
}

func (r *gateRun) storedChecker() *check.Checker {
	checker := r.checker(r.Limits)
	checker.Engine = r.Engine.Native(wasm.Options{Watchdog: true})
	return &checker
}

// replay checks programs Jobs at a time, and takes their results in order.
func (r *gateRun) replay(ctx context.Context, stage *report.Stage, programs []stored) error {
	checker := r.storedChecker()
	for chunk := range slices.Chunk(programs, r.Jobs) {
		results := make([][]*check.Result, len(chunk))
		var group errgroup.Group
		for i, program := range chunk {
			group.Go(func() (err error) {
				results[i], err = checker.Check(ctx, check.CasesOf(program.module, r.Spellings)...)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for i, program := range chunk {
			stage.Programs++
			r.report.Programs++
			if at := slices.IndexFunc(results[i], func(r *check.Result) bool { return r.Inconclusive != "" }); at >= 0 {
				r.report.Reasons = append(r.report.Reasons, fmt.Sprintf("%s: %s", program.name, results[i][at].Inconclusive))
			}
			origin := fuzz.Origin{Name: program.name}
			r.triage.Add(ctx, checker, origin, results[i]...)
			if err := r.triage.AddHidden(ctx, checker, origin, results[i]...); err != nil {
				return err
			}
			if r.triage.GaveUp() {
				r.report.Reasons = append(r.report.Reasons, stage.Name+": stopped early, as the optimizer gives no answer")
				return nil
			}
		}
		r.progress(stage, len(programs))
	}
	return nil
}
