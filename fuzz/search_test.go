package fuzz_test

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/search"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
	"github.com/prepcheck/prepcheck/report"
)

// watched keeps the modules that an optimizer is given.
type watched struct {
	check.Optimizer
	mutex sync.Mutex
	given []*mir.Module
}

func (w *watched) Optimize(ctx context.Context, m *mir.Module) (*mir.Module, error) {
	w.mutex.Lock()
	w.given = append(w.given, m)
	w.mutex.Unlock()
	return w.Optimizer.Optimize(ctx, m)
}

func (w *watched) texts() (all []string) {
	for _, m := range w.given {
		all = append(all, m.Text())
	}
	slices.Sort(all)
	return all
}

func searching(optimizer check.Optimizer, count uint64) (*fuzz.Campaign, *watched) {
	w := &watched{Optimizer: optimizer}
	c := campaign(w, count)
	c.Search = 100
	return c, w
}

func TestTheSearchIsTheSameForAnyJobsAndCanBeReplayed(t *testing.T) {
	serial, first := searching(aotprep.Optimizer{}, 150)
	serial.Jobs, serial.Record = 1, search.Recording{}
	parallel, second := searching(aotprep.Optimizer{}, 150)
	parallel.Jobs = 4
	replay, third := searching(planted(t, "negate-quotient")[0], 150)
	replay.Replay, replay.NoShrink = serial.Record, true
	for _, c := range []*fuzz.Campaign{serial, parallel, replay} {
		run(t, c)
	}
	if !slices.Equal(first.texts(), second.texts()) || !slices.Equal(first.texts(), third.texts()) {
		t.Error("they sent different programs")
	}
}

func TestTheSearchKeepsToTheOptions(t *testing.T) {
	c, w := searching(aotprep.Optimizer{}, 300)
	err := c.Generator.Steer("vm,ordinary", []string{"-maps", "-floats"})
	if err != nil {
		t.Fatal(err)
	}
	run(t, c)
	for _, m := range w.given {
		if !c.Generator.Profile().Takes(t.Context(), m, outcome.Setup{}) || strings.Contains(m.Text(), "MapBox") {
			t.Fatalf("it sent\n%s", m.Text())
		}
	}
}

func TestTheCorpusSeedsTheSearchAndKeepsItsPool(t *testing.T) {
	// The user's program has the rewrite, but on a divisor for which it is right.
	seed := gen.Generate(gen.Seed(1, 0), gen.Options{Without: gen.Traps | gen.Bits})
	b := &mir.Builder{Func: seed.Main(), Block: &mir.Block{}}
	b.Print(b.Apply(mir.Neg, b.Apply(mir.Div, b.Int(90210), b.Int(7))))
	seed.Main().Blocks[0].Instrs = append(b.Block.Instrs, seed.Main().Blocks[0].Instrs...)
	dir := t.TempDir()
	path := filepath.Join(dir, "mine.mir")
	err := os.WriteFile(path, []byte(seed.Text()), 0o666)
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		c, w := searching(planted(t, "negate-quotient")[0], 1)
		c.Corpus, c.Stats = dir, &report.Stats{}
		run(t, c)
		last := w.given[len(w.given)-1]
		if c.Stats.Kinds["turns arithmetic into division"] != 1 || last.Size() > 40 {
			t.Fatalf("saw %v in\n%s", c.Stats.Kinds, last.Text())
		}
		_ = os.Remove(path) // the second run has only the pool
	}
}

func TestAFailingSeedFailsEveryRunAndNoRunEmptiesThePool(t *testing.T) {
	// It has an event, so the search cannot vary it.
	const seed = `func main() {
b0:
  %0 = const -9223372036854775808
  extern my.hook(%0)
  %1 = %0 / %0
  %2 = neg %1
  extern my.hook(%2)
  ret
}`
	dir := t.TempDir()
	err := os.WriteFile(filepath.Join(dir, "mine.mir"), []byte(seed), 0o666)
	if err != nil {
		t.Fatal(err)
	}
	findings := func(optimizer check.Optimizer, count uint64) (int, *watched) {
		c, w := searching(optimizer, count)
		c.Corpus, c.NoShrink = dir, true
		if count == 1 {
			c.Search = 0 // the default would start with a large program
		}
		return len(run(t, c).Findings), w
	}
	right, wrong := aotprep.Optimizer{}, planted(t, "negate-quotient")[0]
	before, first := findings(right, 40)
	once, _ := findings(wrong, 1)
	twice, _ := findings(wrong, 1)
	findings(renamesWarnings{}, 100)
	_, last := findings(right, 10)
	isOld := func(text string) bool {
		return strings.Contains(text, "Small.") && slices.Contains(first.texts(), text)
	}
	if before != 0 || once != 1 || twice != 1 || len(slices.DeleteFunc(last.texts(), isOld)) > 6 {
		t.Errorf("%d, %d and %d findings, and at last it sent %v", before, once, twice, last.texts())
	}
}

// renamesWarnings gives each warning another of its names. Only the generator's large programs have one.
type renamesWarnings struct{}

func (renamesWarnings) Optimize(_ context.Context, m *mir.Module) (*mir.Module, error) {
	otherName := map[string]string{"env.console.warn": "nyash.console.warn", "nyash.console.warn": "env.console.warn"}
	m = m.Clone()
	for _, f := range m.Functions {
		for _, in := range f.Instrs() {
			in.Name = cmp.Or(otherName[in.Name], in.Name)
		}
	}
	return m, nil
}

func TestTheSearchAdoptsWhatOnlyLargeProgramsHave(t *testing.T) {
	w := &watched{Optimizer: renamesWarnings{}}
	c := campaign(w, 900)
	c.Generator.With, c.Stats = gen.Externs, &report.Stats{}
	run(t, c)
	varied := 0
	for _, count := range c.Stats.Kinds {
		varied += count
	}
	isCore := func(m *mir.Module) bool {
		return m.Size() < 15 && strings.Contains(m.Text(), "console.warn") && strings.Contains(m.Text(), "Small.f1")
	}
	if varied < 20 || !slices.ContainsFunc(w.given, isCore) {
		t.Errorf("the search saw %v", c.Stats.Kinds)
	}
}
