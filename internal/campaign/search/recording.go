package search

import (
	"fmt"
	"maps"
	"path/filepath"

	"github.com/prepcheck/prepcheck/mir"
)

// Recording holds the programs of one search as text, by their indexes. A search
// goes elsewhere once its optimizer changes, so only a recording can repeat it.
type Recording map[uint64]string

// Program returns the one with that index.
func (r Recording) Program(index uint64) (*mir.Module, error) {
	m, err := mir.ParseText(r[index])
	if err == nil {
		err = mir.Validate(m)
	}
	if err != nil {
		return nil, fmt.Errorf("program %d of the search that %s holds: %w", index, RecordingsFile, err)
	}
	return m, nil
}

// Recordings holds those of a gate, by the Key of their settings.
type Recordings map[string]Recording

// RecordingsFile is their name in a folder of known findings. The dot keeps it from being taken for a program.
const RecordingsFile = ".search.gz"

// LoadRecordings reads those in a folder, which need not have any.
func LoadRecordings(dir string) (Recordings, error) {
	return readFile[Recordings](filepath.Join(dir, RecordingsFile))
}

// Save replaces those in a folder, unless there are none.
func (r Recordings) Save(dir string) error {
	maps.DeleteFunc(r, func(_ string, programs Recording) bool { return len(programs) == 0 })
	if len(r) == 0 {
		return nil
	}
	return writeFile(filepath.Join(dir, RecordingsFile), r)
}

// Key is the same for settings that allow the same programs.
func (s Settings) Key() string {
	return fmt.Sprintf("%x-%x-%x-%d", s.Generator.With, s.Generator.Without, s.Generator.Profile().Refuses, s.Generator.Depth)
}
