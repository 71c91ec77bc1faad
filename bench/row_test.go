package bench

import (
	"path/filepath"
	"testing"

	"github.com/prepcheck/prepcheck/report"
)

// rowAt returns rounds whose ratios lie within spread of percent.
func rowAt(percent, spread float64) Row {
	row := Row{Timing: report.Timing{Name: "case", Engine: "cc"}}
	for i := range DefaultRuns {
		row.CSamples = append(row.CSamples, 1)
		row.Samples = append(row.Samples, (percent+spread*float64(i-DefaultRuns/2)/(DefaultRuns/2))/100)
	}
	summarize(&row)
	return row
}

func TestATierNeedsTheWholeInterval(t *testing.T) {
	for _, c := range [][3]float64{{100, 10, 125}, {120, 30, 500}, {700, 10, 1000}, {2000, 10, 0}} {
		row := rowAt(c[0], c[1])
		if row.Tier != c[2] || row.Low > c[0] || row.High < c[0] {
			t.Errorf("%v: %+v", c, row)
		}
	}
}

func TestBaseline(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	err := SaveBaseline(path, []Row{rowAt(100, 10)})
	if err != nil {
		t.Fatal(err)
	}
	baseline, err := LoadBaseline(path)
	if err != nil {
		t.Fatal(err)
	}
	for c, want := range map[[2]float64]bool{{100, 10}: false, {120, 1}: false, {150, 100}: false, {150, 10}: true} {
		row := rowAt(c[0], c[1])
		if slower(row, *baseline.find(row.Timing)) != want {
			t.Errorf("%v%% ± %v: slower is not %v", c[0], c[1], want)
		}
	}
	for _, other := range []report.Timing{
		{Name: "case", Engine: "wasm"}, {Name: "case", Engine: "cc", Size: 8},
		{Name: "case", Engine: "cc", FromSource: true}, {Name: "case", Engine: "cc", Against: report.Unoptimized},
	} {
		if baseline.covers([]report.Timing{other}) == nil {
			t.Errorf("the baseline is taken for %+v", other)
		}
	}
}

func TestABaselineOfFormat1IsOfFullSizeAgainstC(t *testing.T) {
	baseline, err := LoadBaseline("../testdata/format1/baseline.json")
	if err != nil {
		t.Fatal(err)
	}
	stored := baseline.Rows[0]
	found := baseline.find(report.Timing{Name: "linidx", Engine: stored.Engine})
	if found == nil || found.Percent != stored.PercentOfC {
		t.Errorf("found %+v for %+v", found, stored)
	}
}
