package bench

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/prepcheck/prepcheck/corpus"
)

// Tiers are the targets, in percent of C's time, from the easiest on.
var Tiers = []float64{1000, 500, 125}

// LeastRounds is the fewest rounds that give a 95% confidence interval.
const LeastRounds = 6

// Row is one case on one engine. Times are medians of CPU time.
type Row struct {
	Name   string `json:"name"`
	Engine string `json:"engine"`
	// PercentOfC is the median over the rounds of optimized time by C's time. Low and High
	// are its 95% confidence interval; with under LeastRounds, the least and the most.
	PercentOfC float64 `json:"percent_of_c"`
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
	// Tier is the hardest of Tiers that the whole interval meets, or 0.
	Tier float64 `json:"tier"`

	CSeconds           float64 `json:"c_seconds"`
	UnoptimizedSeconds float64 `json:"unoptimized_seconds,omitempty"`
	OptimizedSeconds   float64 `json:"optimized_seconds"`
	// CompileSeconds is the elapsed time that compiling the optimized module took.
	CompileSeconds float64 `json:"compile_seconds"`
	// GaveUp is set if the speculative code gave up, so that the program ran twice.
	GaveUp bool `json:"gave_up,omitempty"`

	// CSamples and Samples are the seconds of each round.
	CSamples []float64 `json:"c_samples"`
	Samples  []float64 `json:"samples"`

	unoptimized []float64
}

func sample(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
}

func summary(values []float64) benchmath.Summary {
	return benchmath.AssumeNothing.Summary(sample(values), 0.95)
}

func (r *Row) percents() []float64 {
	percents := make([]float64, len(r.Samples))
	for i, seconds := range r.Samples {
		percents[i] = 100 * seconds / r.CSamples[i]
	}
	return percents
}

func (r *Row) summarize() {
	percents := r.percents()
	ratio := summary(percents)
	r.PercentOfC, r.Low, r.High = ratio.Center, math.Max(ratio.Lo, slices.Min(percents)), math.Min(ratio.Hi, slices.Max(percents))
	r.CSeconds, r.OptimizedSeconds = summary(r.CSamples).Center, summary(r.Samples).Center
	if len(r.unoptimized) > 0 {
		r.UnoptimizedSeconds = summary(r.unoptimized).Center
	}
	r.Tier = 0
	for _, tier := range Tiers {
		if r.High <= tier {
			r.Tier = tier
		}
	}
}

// baselineFormat is the version of the file that Save writes.
const baselineFormat = 1

// Baseline is an earlier measurement. It holds ratios, so it carries over to a similar machine.
type Baseline struct {
	Format int   `json:"format"`
	Rows   []Row `json:"cases"`
}

// SaveBaseline writes rows as a baseline.
func SaveBaseline(path string, rows []Row) error {
	encoded, err := json.MarshalIndent(Baseline{baselineFormat, rows}, "", "  ")
	if err != nil {
		return err
	}
	return corpus.WriteFile(path, append(encoded, '\n'), 0o666)
}

// LoadBaseline reads a baseline.
func LoadBaseline(path string) (*Baseline, error) {
	b := &Baseline{}
	if err := corpus.ReadJSON(path, b); err != nil {
		return nil, err
	}
	if b.Format != baselineFormat {
		return nil, fmt.Errorf("%s: has the format %d, and this prepcheck reads baselines of format %d", path, b.Format, baselineFormat)
	}
	for _, row := range b.Rows {
		if len(row.Samples) == 0 || len(row.Samples) != len(row.CSamples) || slices.Min(row.CSamples) <= 0 {
			return nil, fmt.Errorf("%s: the samples of %s are missing or damaged", path, row.Name)
		}
	}
	return b, nil
}

func (b *Baseline) find(name, engine string) *Row {
	if at := slices.IndexFunc(b.Rows, func(r Row) bool { return r.Name == name && r.Engine == engine }); at >= 0 {
		return &b.Rows[at]
	}
	return nil
}

// Covers returns an error unless the baseline has each of the cases on each of the engines.
func (b *Baseline) Covers(cases []Case, engines []string) error {
	for _, c := range cases {
		for _, engine := range engines {
			if b.find(c.Name, engine) == nil {
				return fmt.Errorf("the baseline has no measurement of %s under %s", c.Name, engine)
			}
		}
	}
	return nil
}

// slowdown calls a row slower if it is a good deal slower than the baseline, and their intervals do not meet.
func (b *Baseline) slowdown(row Row) (was float64, slower bool) {
	const tolerance = 1.3
	if b == nil || b.find(row.Name, row.Engine) == nil {
		return 0, false
	}
	old := *b.find(row.Name, row.Engine)
	old.summarize()
	return old.PercentOfC, row.PercentOfC > tolerance*old.PercentOfC && row.Low > old.High
}
