package report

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

	Unoptimized []float64 `json:"-"`
}
