package shrink_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
	"github.com/prepcheck/prepcheck/shrink"
)

func pushes(_ context.Context, m *mir.Module) bool { return strings.Contains(m.Text(), ".push(") }

func TestQuestionsAreValidAndNew(t *testing.T) {
	for index := range uint64(10) {
		m := gen.Generate(gen.Seed(5, index), gen.Options{})
		original := m.Text()
		if !pushes(t.Context(), m) {
			continue
		}
		var asked sync.Map
		serial := shrink.Shrink(t.Context(), m, func(ctx context.Context, candidate *mir.Module) bool {
			_, repeated := asked.LoadOrStore(string(candidate.JSON()), true)
			if repeated || mir.Validate(candidate) != nil {
				t.Errorf("asked again, or about an invalid module:\n%s", candidate.Text())
			}
			return pushes(ctx, candidate)
		}, shrink.Options{})
		parallel := shrink.Shrink(t.Context(), m, pushes, shrink.Options{Jobs: 5})
		if serial.Size() > 6 || !pushes(t.Context(), serial) || parallel.Text() != serial.Text() || m.Text() != original {
			t.Errorf("program %d shrinks to\n%s\nand in parallel to\n%s", index, serial.Text(), parallel.Text())
		}
	}
}

func TestCandidatesKeepToTheProfile(t *testing.T) {
	// Without its copy, the second phi would read the first.
	m := mir.MustParseText(`func main() {
b0:
  %1 = const 1
  %2 = const 2
  jump b1
b1:
  %3 = phi [%1, b0], [%4, b1]
  %4 = phi [%2, b0], [%5, b1]
  %7 = phi [%1, b0], [%8, b1]
  %5 = copy %3
  call print(%3)
  %8 = %7 + %1
  %9 = const 5
  %6 = %7 <= %9
  branch %6, b1, b2
b2:
  ret
}`)
	for _, wanted := range []profile.Profile{{}, profile.VM} {
		shrunk := shrink.Shrink(t.Context(), m, func(ctx context.Context, candidate *mir.Module) bool {
			if !wanted.Takes(ctx, candidate, outcome.Setup{}) {
				t.Errorf("asked about\n%s", candidate.Text())
			}
			ended, _ := interp.Run(ctx, candidate, interp.Options{})
			return string(ended.Output) == strings.Repeat("1\n2\n", 3)
		}, shrink.Options{Profile: wanted})
		if strings.Contains(shrunk.Text(), "copy") != (wanted == profile.VM) {
			t.Errorf("refusing %b gives\n%s", wanted.Refuses, shrunk.Text())
		}
	}
}

func runsOp(ctx context.Context, m *mir.Module, op mir.Op) bool {
	_, run := interp.Run(ctx, m, interp.Options{})
	for position, f := range m.Functions {
		for b, block := range f.Blocks {
			for i, in := range block.Instrs {
				if in.Op == op && run.Functions[position].At(b, i).Runs > 0 {
					return true
				}
			}
		}
	}
	return false
}

func TestNewOpsAndDeclarationsShrink(t *testing.T) {
	options := gen.Options{With: gen.Boxes | gen.TypedFields | gen.Tables | gen.Variants | gen.Checked | gen.Weak | gen.Debug}
	plain := profile.Profile{Refuses: profile.OddIDs | profile.LatePhis}
	for _, op := range []mir.Op{mir.OpStaticLoad, mir.OpVariantProject, mir.OpChecked, mir.OpWeakLoad, mir.OpDebug} {
		m := &mir.Module{}
		for index := uint64(0); len(m.Boxes) == 0 || !runsOp(t.Context(), m, op); index++ {
			m = gen.Generate(gen.Seed(5, index), options)
		}
		shrunk := shrink.Shrink(t.Context(), m, func(ctx context.Context, candidate *mir.Module) bool { return runsOp(ctx, candidate, op) }, shrink.Options{})
		keepsTable := len(shrunk.Tables) > 0 && op != mir.OpStaticLoad
		if shrunk.Size() > 7 || len(shrunk.Boxes) > 0 || keepsTable || !plain.Takes(t.Context(), shrunk, outcome.Setup{}) {
			t.Errorf("a program with %s shrinks to\n%s", op, shrunk.Text())
		}
	}
}

func TestInterruptionKeepsTheBestSoFar(t *testing.T) {
	m := gen.Generate(gen.Seed(5, 0), gen.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	var first *mir.Module
	got := shrink.Shrink(ctx, m, pushes, shrink.Options{Progress: func(best *mir.Module) {
		first = best
		cancel()
	}})
	if got != first || got.Size() >= m.Size() {
		t.Errorf("got %d instructions of %d", got.Size(), m.Size())
	}
}

func TestWorkOnALargeModuleIsLinear(t *testing.T) {
	m := gen.Generate(gen.Seed(3, 0), gen.Options{Size: 20_000, Without: gen.Traps})
	// The last instruction of all is needed, so the module cannot simply end early.
	entry, _ := m.Entry("")
	for _, block := range entry.Blocks {
		if block.Terminator().Op == mir.OpRet {
			block.Instrs = slices.Insert(block.Instrs, len(block.Instrs)-1, &mir.Instr{Op: mir.OpNewBox, Name: "Needle"})
		}
	}
	asked := 0
	got := shrink.Shrink(t.Context(), m, func(_ context.Context, candidate *mir.Module) bool {
		asked += candidate.Size()
		return strings.Contains(candidate.Text(), "Needle")
	}, shrink.Options{})
	if got.Size() > 2 || asked > 60*m.Size() {
		t.Errorf("questions of %d instructions in all took %d to\n%s", asked, m.Size(), got.Text())
	}
}
