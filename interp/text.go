package interp

import (
	"math"
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// text is what printing v shows.
func (m *machine) text(v value) string {
	switch v.typ {
	case mir.TypeNull:
		return "null"
	case mir.TypeBool:
		return strconv.FormatBool(v.bits != 0)
	case mir.TypeInt:
		return strconv.FormatInt(v.bits, 10)
	case mir.TypeFloat:
		return floatText(v.float())
	case mir.TypeString:
		return v.text
	case mir.TypeArray:
		return m.arrayText(v.object)
	case mir.TypeMap:
		return "MapBox(size=" + strconv.Itoa(len(v.entries)) + ")"
	default:
		return "<" + v.text + " instance>"
	}
}

func floatText(x float64) string {
	switch {
	case math.IsInf(x, 1):
		return "inf"
	case math.IsInf(x, -1):
		return "-inf"
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// arrayText keeps its own stack, as arrays can nest to any depth.
func (m *machine) arrayText(root *object) string {
	type level struct {
		array *object
		next  int
	}
	var text strings.Builder
	var open []level
	write := func(part string) {
		m.spend(1)
		m.spendOn(len(part))
		if limit := m.Limits.Memory; limit > 0 && int64(text.Len()+len(part)) > limit {
			halt(outcome.MemoryLimit, "the text of an array")
		}
		text.WriteString(part)
	}
	begin := func(array *object) {
		if array.printing {
			trap(outcome.TrapDepth, "the text of an array that contains itself")
		}
		array.printing = true
		open = append(open, level{array, 0})
		write("[")
	}
	for begin(root); len(open) > 0; {
		top := &open[len(open)-1]
		if top.next == len(top.array.items) {
			top.array.printing = false
			open = open[:len(open)-1]
			write("]")
			continue
		}
		if top.next > 0 {
			write(", ")
		}
		item := top.array.items[top.next]
		top.next++
		if item.typ == mir.TypeArray {
			begin(item.object)
		} else {
			write(m.text(item))
		}
	}
	return text.String()
}

// key is the text under which a map files v.
func (m *machine) key(v value) string {
	if v.typ == mir.TypeNull {
		return "void"
	}
	key := m.text(v)
	m.spendOn(len(key))
	return key
}
