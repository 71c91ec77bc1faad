package shrink_test

import (
	"context"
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
