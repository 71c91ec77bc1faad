package corpus

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Signature says that one very program failed in one very way.
type Signature struct {
	// Program and Way are digests.
	Program, Way string
	// Amount measures a failure that has degrees, such as the number of generic calls. Less is better.
	Amount int64
}

// SignatureOf returns the signature of a program on an input, given the parts that make up the way of its failure.
// How the module's file is spelt makes no difference.
func SignatureOf(m *mir.Module, input outcome.Input, kind Kind, way ...string) Signature {
	encoded, _ := json.Marshal(input) // any input can be written
	return Signature{Program: digest(m.Text(), string(encoded)), Way: string(kind) + "-" + digest(way...)}
}

func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%.10x", hash.Sum(nil))
}

// Excuses reports whether a failure is the accepted one, and no worse.
func (accepted Signature) Excuses(now Signature) bool {
	return now.Program == accepted.Program && now.Way == accepted.Way && now.Amount <= accepted.Amount
}

// signaturesText has a line for each, in order, so that version control can merge two lists.
func signaturesText(signatures []Signature) []byte {
	lines := make([]string, len(signatures))
	for i, s := range signatures {
		lines[i] = fmt.Sprintln(s.Program, s.Way, s.Amount)
	}
	slices.Sort(lines)
	return []byte(strings.Join(slices.Compact(lines), ""))
}

// readSignatures takes a file that is not there for an empty list.
func readSignatures(path string) ([]Signature, error) {
	text, err := ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var signatures []Signature
	for i, line := range strings.Split(string(text), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var s Signature
		_, err := fmt.Sscan(line, &s.Program, &s.Way, &s.Amount)
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: want a program, a way and an amount: %w", path, i+1, err)
		}
		signatures = append(signatures, s)
	}
	return signatures, nil
}
