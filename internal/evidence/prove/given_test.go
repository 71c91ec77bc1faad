package prove_test

import (
	"flag"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prepcheck/prepcheck/internal/evidence/prove"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

var givenFolder = flag.String("pairs", "", "a folder of originals, NAME.noopt, and their optimized forms, NAME.json")

// eachGivenPair reads one pair at a time, and leaves out those whose original is invalid.
func eachGivenPair(t *testing.T) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		if *givenFolder == "" {
			return
		}
		paths, _ := filepath.Glob(filepath.Join(*givenFolder, "*.noopt"))
		if len(paths) == 0 {
			t.Fatal("no pairs in ", *givenFolder)
		}
		for _, path := range paths {
			stem := strings.TrimSuffix(path, ".noopt")
			p := pair{name: filepath.Base(stem), before: readModule(t, path), after: readModule(t, stem+".json")}
			if p.before != nil && p.after != nil && mir.Validate(p.before) == nil && !yield(p) {
				return
			}
		}
	}
}

func givenPairs(t *testing.T) []pair { return slices.Collect(eachGivenPair(t)) }

func readModule(t *testing.T, path string) *mir.Module {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	m, err := mir.Parse(data)
	if err != nil {
		t.Logf("%s is left out: %v", path, err)
		return nil
	}
	return m
}

// TestGivenPairs measures the prover on another optimizer's work. A function that several programs have counts once.
func TestGivenPairs(t *testing.T) {
	if *givenFolder == "" {
		t.Skip("it needs -pairs")
	}
	seen, verdicts := map[string]bool{}, map[string]int{}
	var times []time.Duration
	for p := range eachGivenPair(t) {
		prover := prove.New(p.before, p.after, prove.Options{})
		help := solver(func(input outcome.Input) bool { return differs(p.before, p.after, input) })
		for _, name := range prover.Changed(t.Context()) {
			text := functionText(p.before, name) + functionText(p.after, name)
			if seen[text] {
				continue
			}
			seen[text] = true
			start := time.Now()
			result := prover.Prove(t.Context(), name)
			times = append(times, time.Since(start))
			got := "proved"
			if !result.Proved {
				got, result = solved(t, prover, name, result, help)
				t.Logf("%s: %s is %s: %s", p.name, name, got, result.Reason)
			}
			verdicts[got]++
		}
	}
	slices.Sort(times)
	t.Logf("of %d functions: %v; the median takes %v, and the longest %v", len(times), verdicts, times[len(times)/2], times[len(times)-1])
	if 1000*verdicts["proved"] < 975*len(times) {
		t.Error("want 97.5% proved with no solver")
	}
}

func functionText(m *mir.Module, name string) string {
	f := m.Function(name)
	if f == nil {
		return ""
	}
	return (&mir.Module{Functions: []*mir.Function{f}}).Text()
}
