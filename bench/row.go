package bench

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/report"
)

// Row is one case on one engine.
type Row = report.Row

func sample(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
}

func summary(values []float64) benchmath.Summary {
	return benchmath.AssumeNothing.Summary(sample(values), 0.95)
}

func percentsOf(r *Row) []float64 {
	percents := make([]float64, len(r.Samples))
	for i, seconds := range r.Samples {
		percents[i] = 100 * seconds / r.CSamples[i]
	}
	return percents
}

func summarize(r *Row) {
	percents := percentsOf(r)
	ratio := summary(percents)
	r.PercentOfC, r.Low, r.High = ratio.Center, math.Max(ratio.Lo, slices.Min(percents)), math.Min(ratio.Hi, slices.Max(percents))
	r.CSeconds, r.OptimizedSeconds = summary(r.CSamples).Center, summary(r.Samples).Center
	if len(r.Unoptimized) > 0 {
		r.UnoptimizedSeconds = summary(r.Unoptimized).Center
	}
	r.Tier = 0
	for _, tier := range report.Tiers {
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
	summarize(&old)
	return old.PercentOfC, row.PercentOfC > tolerance*old.PercentOfC && row.Low > old.High
}
