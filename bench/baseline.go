package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/report"
)

// baselineFormat is the version of the file that SaveBaseline writes. Format 1 had only cases of full size, against twins.
const baselineFormat = 2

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

// CheckBaselinePath returns an error if SaveBaseline would find no folder there, or replace what is no baseline.
func CheckBaselinePath(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		_, err = os.Stat(filepath.Dir(path))
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder", path)
	case !info.Mode().IsRegular() || info.Size() == 0:
		return nil
	}
	var old Baseline
	err = corpus.ReadJSON(path, &old)
	if err != nil || old.Format < 1 || old.Rows == nil {
		return fmt.Errorf("%s is no baseline, and would be replaced; choose another name", path)
	}
	return nil
}

// LoadBaseline reads a baseline.
func LoadBaseline(path string) (*Baseline, error) {
	b := &Baseline{}
	err := corpus.ReadJSON(path, b)
	var misshapen *json.UnmarshalTypeError
	if errors.As(err, &misshapen) || err == nil && (b.Format < 1 || b.Rows == nil) {
		return nil, fmt.Errorf("%s: is no baseline; bench --save-baseline writes one", path)
	}
	if err != nil {
		return nil, err
	}
	if b.Format > baselineFormat {
		return nil, fmt.Errorf("%s: has the format %d, and this prepcheck reads baselines of formats 1 to %d", path, b.Format, baselineFormat)
	}
	for _, row := range b.Rows {
		yardstick := row.YardstickSamples()
		if len(row.Samples) == 0 || len(row.Samples) != len(yardstick) || min(slices.Min(yardstick), slices.Min(row.Samples)) <= 0 {
			return nil, fmt.Errorf("%s: the samples of %s are missing or damaged", path, row.Name)
		}
	}
	return b, nil
}

// find returns the row that was timed in this way, or nil. b may be nil.
func (b *Baseline) find(timing report.Timing) *Row {
	if b == nil {
		return nil
	}
	for _, row := range b.Rows {
		if row.Timing == timing {
			summarize(&row)
			return &row
		}
	}
	return nil
}

func describe(t report.Timing) string {
	return fmt.Sprintf("%s under %s against %s", t.Case(), t.How(), t.Against)
}

// covers returns an error if there is a baseline and it lacks one of these, as it would then pass anything.
func (b *Baseline) covers(timings []report.Timing) error {
	for _, timing := range timings {
		if b == nil || b.find(timing) != nil {
			continue
		}
		message := []string{"the baseline has no measurement of " + describe(timing)}
		for _, row := range b.Rows {
			if row.Name == timing.Name {
				message = append(message, "it has "+describe(row.Timing))
			}
		}
		return errors.New(strings.Join(message, "; "))
	}
	return nil
}
