package gen_test

import (
	"bytes"
	"context"
	"os"
	"testing"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/internal/subject/command"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
	"github.com/prepcheck/prepcheck/shrink"
)

// differsOnVM returns a test of whether Hakorune's VM and the interpreter disagree on a module.
func differsOnVM(t *testing.T) func(*mir.Module) bool {
	t.Helper()
	if os.Getenv("HAKORUNE") == "" {
		t.Skip("HAKORUNE names no executable")
	}
	vm, err := command.Parse(`"$HAKORUNE" --mir-json-file {}`)
	if err != nil {
		t.Fatal(err)
	}
	return func(m *mir.Module) bool {
		want, _ := interp.Run(t.Context(), m, interp.Options{})
		got, err := vm.RunOn(t.Context(), m.JSON(), len(want.Output))
		return err != nil || !bytes.Equal(got.Stdout, want.Output) || got.Status != want.ExitCode()
	}
}

func TestHakoruneRunsTheVMPreset(t *testing.T) {
	differs, options := differsOnVM(t), steered(t, "vm")
	for index := range uint64(300) {
		m := gen.Generate(gen.Seed(1, index), options)
		if differs(m) {
			t.Fatalf("the VM disagrees on program %d:\n%s", index, m.Text())
		}
	}
}

// Each of these is left out for the VM's sake. If one no longer shows a difference, the preset can take it in.
func TestHakoruneShowsWhatTheVMPresetLeavesOut(t *testing.T) {
	differs := differsOnVM(t)
	for _, feature := range []string{
		"bits", "bitwise", "boxes", "variants", "native-helpers", "helpers", "phi-swap", "late-phis", "odd-ids",
		"stored-nulls", "stored-floats", "identity", "aborts", "rounded-equality", "repeated-text",
	} {
		options, shown := steered(t, "vm", feature), false
		for index := uint64(0); index < 1000 && !shown; index++ {
			shown = differs(gen.Generate(gen.Seed(1, index), options))
		}
		if !shown {
			t.Errorf("the VM agrees on every program with %s", feature)
		}
	}
}

func TestHakorunesPhiBugShrinks(t *testing.T) {
	differs, options := differsOnVM(t), steered(t, "vm", "phi-swap")
	for index := range uint64(200) {
		m := gen.Generate(gen.Seed(1, index), options)
		if !differs(m) {
			continue
		}
		holds := func(_ context.Context, candidate *mir.Module) bool { return differs(candidate) }
		shrunk := shrink.Shrink(t.Context(), m, holds, shrink.Options{Profile: options.Profile()})
		if shrunk.Size() > 20 || profile.VM.Takes(t.Context(), shrunk, outcome.Setup{}) {
			t.Errorf("program %d shrinks to\n%s", index, shrunk.Text())
		}
		return
	}
	t.Error("no program shows the bug")
}
