package outcome

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
)

// Value is a returned value, copied out of the engine that made it.
type Value struct {
	// Const holds the type, and all of a value that is no reference. For a user
	// box, Text is its name.
	mir.Const
	// Contents is set for arrays, maps and user boxes. One object is one
	// *Contents, so values can share and can form cycles.
	Contents *Contents
}

// Contents is what an array, map or user box holds.
type Contents struct {
	// Keys are a map's keys, or the names of a box's fields that are not null,
	// in byte order. An array has none.
	Keys  []string
	Items []Value
}

// Equal reports whether two values have the same type and contents. All NaNs
// are alike, and 0 differs from -0.
func (v Value) Equal(other Value) bool {
	var assumed map[[2]*Contents]bool
	for work := [][2]Value{{v, other}}; len(work) > 0; {
		a, b := work[len(work)-1][0], work[len(work)-1][1]
		work = work[:len(work)-1]
		if a.Const != b.Const && (!a.isNaN() || !b.isNaN()) {
			return false
		}
		pair := [2]*Contents{a.Contents, b.Contents}
		if a.Contents == b.Contents || assumed[pair] {
			continue
		}
		if a.Contents == nil || b.Contents == nil ||
			len(a.Contents.Items) != len(b.Contents.Items) || !slices.Equal(a.Contents.Keys, b.Contents.Keys) {
			return false
		}
		if assumed == nil {
			assumed = map[[2]*Contents]bool{}
		}
		assumed[pair] = true
		for i, item := range a.Contents.Items {
			work = append(work, [2]Value{item, b.Contents.Items[i]})
		}
	}
	return true
}

func (v Value) isNaN() bool { return v.Type == mir.TypeFloat && math.IsNaN(v.Float()) }

// shownBytes is roughly where String cuts a large or cyclic value short.
const shownBytes = 200

// String shows the value for a person, so that its type can be told.
func (v Value) String() string {
	var text strings.Builder
	v.show(&text)
	return text.String()
}

func (v Value) show(text *strings.Builder) {
	if v.Type == mir.TypeWeak {
		text.WriteString("a weak reference")
		return
	}
	if v.Contents == nil {
		if len(v.Text) > shownBytes {
			v.Text = strings.ToValidUTF8(v.Text[:shownBytes], "") + "…"
		}
		text.WriteString(v.Const.String())
		return
	}
	opening, closing := v.Text+"{", "}"
	if v.Type == mir.TypeArray {
		opening, closing = "[", "]"
	}
	text.WriteString(opening)
	for i, item := range v.Contents.Items {
		if i > 0 {
			text.WriteString(", ")
		}
		if text.Len() > shownBytes {
			text.WriteString("…")
			break
		}
		if v.Contents.Keys != nil {
			text.WriteString(strconv.Quote(v.Contents.Keys[i]) + ": ")
		}
		item.show(text)
	}
	text.WriteString(closing)
}
