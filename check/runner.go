package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/mir"
)

// Running returns the tool that runs modules on someone else's VM.
func Running(vm *command.Command) Tool { return running{vm} }

type running struct{ vm *command.Command }

func (r running) Traits() Traits {
	return Traits{Name: fmt.Sprintf("the runner %q", r.vm.Text), Runs: true, Process: true, Starts: true}
}

func (r running) Apply(ctx context.Context, work Work) ([]Stage, error) {
	ran, err := r.vm.RunOn(ctx, work.Module.SourceJSON(), len(work.Ran.Output))
	agreesInSilence := len(ran.Stdout)+len(work.Ran.Output) == 0 && ran.Status == work.Ran.ExitCode()
	if err == nil && agreesInSilence {
		err = r.needsToRun(ctx, work.Module)
	}
	stage := Stage{Runs: true, Process: &ran, Stderr: ran.Stderr}
	if errors.As(err, &stage.Failure) {
		stage.Process, stage.Stderr, err = nil, stage.Failure.Stderr, nil
	}
	return []Stage{stage}, err
}

// needsToRun fails unless the runner really runs m. With no output to go by,
// an exit code alone may as well be that of a refusal.
func (r running) needsToRun(ctx context.Context, m *mir.Module) error {
	talking := m.Clone()
	for _, f := range talking.Functions {
		emptyLine := &mir.Instr{Op: mir.OpCall, Extern: true, Name: mir.Print}
		f.Blocks[0].Instrs = slices.Insert(f.Blocks[0].Instrs, 0, emptyLine)
	}
	ran, err := r.vm.RunOn(ctx, talking.JSON(), 1)
	if err != nil || len(ran.Stdout) > 0 {
		return err
	}
	return &command.Failure{Message: "does not run the program: it prints nothing even if a print comes first", Stderr: ran.Stderr}
}
