package source_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/campaign/search/source"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	syntax "github.com/prepcheck/prepcheck/internal/program/tree"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
	"github.com/prepcheck/prepcheck/outcome"
)

// explore runs some epochs with the built-in optimizer for a compiler, and returns the programs.
// order says in which order the proposals of an epoch are made.
func explore(t *testing.T, s *source.Search, learns bool, order ...uint64) (texts []string) {
	t.Helper()
	checker := check.Checker{Subject: pipeline.SubjectOf(aotprep.Optimizer{}), Checks: check.Equiv, Limits: check.DefaultLimits}
	for epoch := range uint64(15) {
		proposed := make([]*source.Candidate, len(order))
		for _, slot := range order {
			proposed[slot] = s.Propose(t.Context(), gen.Seed(epoch, slot), nil)
		}
		for _, c := range proposed {
			written, m, err := compiler.FromTree(c.File)
			if err != nil {
				t.Fatal(err)
			}
			r, err := checker.One(t.Context(), m)
			if err != nil {
				t.Fatal(err)
			}
			if learns {
				s.Learn(c, r)
			}
			texts = append(texts, written.Text)
		}
		s.EndEpoch()
	}
	return texts
}

func TestWhatIsLearntSteersTheSearchButTheOrderOfProposalsDoesNot(t *testing.T) {
	forwards, backwards := source.New(gen.Options{}), source.New(gen.Options{})
	steered := explore(t, forwards, true, 0, 1, 2, 3)
	if !slices.Equal(steered, explore(t, backwards, true, 3, 2, 1, 0)) || !maps.Equal(forwards.Kinds, backwards.Kinds) {
		t.Error("the order matters")
	}
	if forwards.Kinds["removes get()"] == 0 {
		t.Errorf("it saw only %v", forwards.Kinds)
	}
	if slices.Equal(steered, explore(t, source.New(gen.Options{}), false, 0, 1, 2, 3)) {
		t.Error("learning changes nothing")
	}
}

func TestProposalsEndAndKeepToTheRulesAndOptions(t *testing.T) {
	s := source.New(gen.Options{Without: gen.Maps | gen.Traps, Depth: 1})
	hasElse := func(file *hako.File) bool { return strings.Contains(hako.Print(file), "else") }
	for index := range uint64(200) {
		file := s.Propose(t.Context(), gen.Seed(3, index), hasElse).File
		written, m, err := compiler.FromTree(file)
		if err != nil {
			t.Fatal(err)
		}
		bodies, nests := syntax.Bodies(file), false
		for loop := range syntax.All[*hako.Loop](bodies...) {
			nests = nests || syntax.Has[*hako.Loop](loop.Body)
		}
		if nests || hasElse(file) || strings.Contains(written.Text, "%{") || profile.BrokenBy(bodies...) != 0 || run(t, m, 100_000).End != outcome.Returned {
			t.Fatalf("program %d:\n%s", index, written.Text)
		}
	}
}

func TestNothingIsProposedIfAllIsAvoided(t *testing.T) {
	c := source.New(gen.Options{}).Propose(t.Context(), gen.Seed(4, 0), func(*hako.File) bool { return true })
	if c != nil {
		t.Error(hako.Print(c.File))
	}
}
