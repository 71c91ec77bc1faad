package shrink_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/mir"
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
			if _, repeated := asked.LoadOrStore(string(candidate.JSON()), true); repeated || mir.Validate(candidate) != nil {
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
