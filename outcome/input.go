package outcome

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

// Input is all that a run depends on besides its module. The zero Input is an
// empty command line and an empty environment.
type Input struct {
	// Entry names the function that is called, if that is not the program's entry.
	Entry string
	// Args is nil for an empty command line.
	Args []Value
	Env  map[string]string
	// Answers holds what the run's events give, in order.
	Answers []Value
}

// IsZero reports whether the input is the one that a run gets by default.
func (in Input) IsZero() bool {
	return in.Entry == "" && in.Args == nil && len(in.Env) == 0 && len(in.Answers) == 0
}

// With returns the setup for a run on that input.
func (s Setup) With(in Input) Setup {
	s.Entry, s.Args, s.Env, s.Answers = cmp.Or(in.Entry, s.Entry), in.Args, in.Env, in.Answers
	return s
}

func (in Input) String() string {
	var parts []string
	if in.Entry != "" || in.Args != nil {
		parts = append(parts, cmp.Or(in.Entry, "the entry")+"("+listed(Setup{Args: in.Args}.Arguments())+")")
	}
	for _, name := range slices.Sorted(maps.Keys(in.Env)) {
		parts = append(parts, fmt.Sprintf("%s=%q", name, in.Env[name]))
	}
	if len(in.Answers) > 0 {
		parts = append(parts, "events that give "+listed(in.Answers))
	}
	return strings.Join(parts, ", ")
}

func listed(values []Value) string {
	const mostShown = 12
	var texts []string
	for _, v := range values[:min(len(values), mostShown)] {
		texts = append(texts, v.String())
	}
	if len(values) > mostShown {
		texts = append(texts, "…")
	}
	return strings.Join(texts, ", ")
}

// madeUpField marks a box that prepcheck cannot run, and tells it from others of its name.
const madeUpField = "made up"

// MadeUpBox returns a box each of whose methods is an event.
func MadeUpBox(name string, serial int64) Value {
	return Value{
		Const:    mir.Const{Type: mir.TypeBox, Text: name},
		Contents: &Contents{Keys: []string{madeUpField}, Items: []Value{{Const: mir.Int(serial)}}},
	}
}

// IsMadeUp reports whether a box with these fields comes from MadeUpBox.
func IsMadeUp[T any](fields map[string]T) bool {
	_, marked := fields[madeUpField]
	return marked
}

// IsMadeUp reports whether v comes from MadeUpBox.
func (v Value) IsMadeUp() bool {
	return v.Type == mir.TypeBox && v.Contents != nil && slices.Contains(v.Contents.Keys, madeUpField)
}

// Digest is the same for two lists of values only if they hold the same, and share objects in the same way.
func Digest(values ...Value) [sha256.Size]byte {
	numbers := map[*Contents]int{}
	var text []byte
	for queue := slices.Clone(values); len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if v.isNaN() {
			v.Const = mir.Float(math.NaN())
		}
		text = binary.AppendVarint(append(text, byte(v.Type)), v.Bits)
		text = appendText(text, v.Text)
		if v.Contents == nil {
			continue
		}
		text = binary.AppendVarint(text, int64(numbers[v.Contents]))
		if numbers[v.Contents] != 0 {
			continue
		}
		numbers[v.Contents] = len(numbers) + 1
		text = binary.AppendVarint(text, int64(len(v.Contents.Items)))
		for _, key := range v.Contents.Keys {
			text = appendText(text, key)
		}
		queue = append(queue, v.Contents.Items...)
	}
	return sha256.Sum256(text)
}

func appendText(to []byte, text string) []byte {
	return append(binary.AppendVarint(to, int64(len(text))), text...)
}
