package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prepcheck/prepcheck/check"
)

// Tiers are the targets, in percent of C's time, from the easiest on.
var Tiers = []float64{1000, 500, 125}

// LeastRounds is the fewest rounds that give a 95% confidence interval.
const LeastRounds = 6

// Yardstick is what a time is a percentage of.
type Yardstick string

// The yardsticks. All but the first are for a program without a twin.
const (
	Twin        Yardstick = ""
	Unoptimized Yardstick = "unoptimized"
	// Native is prepcheck's own native code, for a VM or a build that has no optimizer before it.
	Native Yardstick = "native"
)

func (y Yardstick) String() string {
	if y == Twin {
		return "C"
	}
	return string(y)
}

// Timing says what was timed, and how. Two rows can be compared only if theirs are equal.
type Timing struct {
	Name string `json:"name"`
	// Engine is cc, wasm, runner or build.
	Engine string `json:"engine"`
	// Size is 0 for a case at its full size.
	Size int64 `json:"size,omitempty"`
	// FromSource is set if the runner or the build was given source.
	FromSource bool      `json:"from_source,omitempty"`
	Against    Yardstick `json:"against,omitempty"`
}

// Case is the name, with the size unless that is the full one.
func (t Timing) Case() string {
	if t.Size == 0 {
		return t.Name
	}
	return fmt.Sprintf("%s at size %d", t.Name, t.Size)
}

// How is the engine, and what it was given.
func (t Timing) How() string {
	if t.FromSource {
		return t.Engine + " from source"
	}
	return t.Engine
}

// Row is one case on one engine. Times are medians of CPU time.
type Row struct {
	Timing
	// Percent is the median over the rounds of optimized time by the yardstick's. Low and High
	// are its 95% confidence interval; with under LeastRounds, the least and the most.
	Percent float64 `json:"percent"`
	// PercentOfC is Percent, if the yardstick is a twin.
	PercentOfC float64 `json:"percent_of_c,omitempty"`
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
	// Tier is the hardest of Tiers that the whole interval meets against a twin, or 0.
	Tier float64 `json:"tier"`

	CSeconds           float64 `json:"c_seconds,omitempty"`
	AgainstSeconds     float64 `json:"against_seconds,omitempty"`
	UnoptimizedSeconds float64 `json:"unoptimized_seconds,omitempty"`
	OptimizedSeconds   float64 `json:"optimized_seconds"`
	// CompileSeconds is the elapsed time that compiling the optimized module took.
	CompileSeconds float64 `json:"compile_seconds"`
	// GaveUp is set if the speculative code gave up, so that the program ran twice.
	GaveUp bool `json:"gave_up,omitempty"`

	// The samples are the seconds of each round. AgainstSamples are those of a yardstick that is no twin.
	CSamples       []float64 `json:"c_samples,omitempty"`
	AgainstSamples []float64 `json:"against_samples,omitempty"`
	Samples        []float64 `json:"samples"`
	Unoptimized    []float64 `json:"-"`

	// Before and After are set by the checklist.
	Before *check.Census `json:"calls_before,omitempty"`
	After  *check.Census `json:"calls_after,omitempty"`
}

// YardstickSamples returns the yardstick's seconds in each round.
func (r Row) YardstickSamples() []float64 {
	if r.Against == Twin {
		return r.CSamples
	}
	return r.AgainstSamples
}

// Item is a line of the checklist for an optimizer.
type Item struct {
	What    string  `json:"what"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail"`
}

func checklistTable(items []Item) [][]string {
	table := [][]string{{"checklist", "verdict", "detail"}}
	for _, item := range items {
		table = append(table, []string{item.What, string(item.Verdict), item.Detail})
	}
	return table
}

func callsTable(rows []Row) [][]string {
	table := [][]string{{"calls in the code", "generic before", "after", "helper before", "after"}}
	for _, row := range rows {
		if row.After != nil {
			table = append(table, []string{
				row.Name, fmt.Sprint(row.Before.Generic.InCode), fmt.Sprint(row.After.Generic.InCode),
				fmt.Sprint(row.Before.Helper.InCode), fmt.Sprint(row.After.Helper.InCode),
			})
		}
	}
	return slices.CompactFunc(table, slices.Equal) // each engine has the same counts
}

func milliseconds(seconds float64) string {
	if seconds == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f ms", 1000*seconds)
}

func (r Row) meets() string {
	tier := "none"
	if r.Against != Twin {
		tier = "-"
	} else if r.Tier > 0 {
		tier = fmt.Sprintf("%.0f%%", r.Tier)
	}
	if r.GaveUp {
		tier += " (ran twice)"
	}
	return tier
}

func (r Row) compiling() string {
	if r.CompileSeconds == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f ms", 1000*r.CompileSeconds)
}

func (r Row) interval() string {
	if len(r.Samples) < LeastRounds {
		return "too few rounds"
	}
	return fmt.Sprintf("%.0f–%.0f%%", r.Low, r.High)
}

// yardstickOf returns that of a report's rows, which all have the same.
func yardstickOf(rows []Row) Yardstick {
	if len(rows) == 0 {
		return Twin
	}
	return rows[0].Against
}

func benchTable(rows []Row) [][]string {
	against := yardstickOf(rows)
	table := [][]string{{"case", "engine", against.String(), "unoptimized", "optimized", "% of " + against.String(), "95% interval", "meets", "compile"}}
	for _, row := range rows {
		table = append(table, []string{
			row.Case(), row.How(), milliseconds(max(row.CSeconds, row.AgainstSeconds)), milliseconds(row.UnoptimizedSeconds), milliseconds(row.OptimizedSeconds),
			fmt.Sprintf("%.0f%%", row.Percent), row.interval(), row.meets(), row.compiling(),
		})
	}
	const unoptimizedColumn = 3
	if against == Unoptimized || !slices.ContainsFunc(rows, func(r Row) bool { return r.UnoptimizedSeconds > 0 }) {
		for i := range table {
			table[i] = slices.Delete(table[i], unoptimizedColumn, unoptimizedColumn+1)
		}
		if against != Unoptimized {
			table[0][unoptimizedColumn] = "time"
		}
	}
	return table
}

// Benchstat returns each round of the benchmarks in the format of go test -bench.
func (r *Report) Benchstat() string {
	word := func(text string) string { return strings.Join(strings.Fields(Printable(text)), "_") }
	var lines []string
	for _, row := range r.Cases {
		for i, seconds := range row.Samples {
			lines = append(lines, fmt.Sprintf("BenchmarkMIR/case=%s/engine=%s 1 %.0f ns/op %.1f percent-of-%s\n",
				word(row.Case()), word(row.How()), seconds*float64(time.Second), 100*seconds/row.YardstickSamples()[i], row.Against))
		}
	}
	return strings.Join(lines, "")
}
