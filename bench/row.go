package bench

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/prepcheck/prepcheck/report"
)

// Row is one case on one engine.
type Row = report.Row

func summary(values []float64) benchmath.Summary {
	return benchmath.AssumeNothing.Summary(benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds), 0.95)
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return summary(values).Center
}

// summarize works out a row's figures from its samples.
func summarize(r *Row) {
	percents := make([]float64, len(r.Samples))
	for i, seconds := range r.Samples {
		percents[i] = 100 * seconds / r.YardstickSamples()[i]
	}
	ratio := summary(percents)
	r.Percent, r.Low, r.High = ratio.Center, math.Max(ratio.Lo, slices.Min(percents)), math.Min(ratio.Hi, slices.Max(percents))
	r.CSeconds, r.AgainstSeconds = median(r.CSamples), median(r.AgainstSamples)
	r.OptimizedSeconds, r.UnoptimizedSeconds = median(r.Samples), median(r.Unoptimized)
	if r.Against == report.Unoptimized {
		r.UnoptimizedSeconds = r.AgainstSeconds
	}
	if r.Against != report.Twin {
		return
	}
	r.PercentOfC, r.Tier = r.Percent, 0
	for _, tier := range report.Tiers {
		if r.High <= tier {
			r.Tier = tier
		}
	}
}

// slower reports whether a row is a good deal slower than an earlier one, and their intervals do not meet.
func slower(row, earlier Row) bool {
	const tolerance = 1.3
	return row.Percent > tolerance*earlier.Percent && row.Low > earlier.High
}
