package interp

import (
	"strconv"
	"strings"

	"github.com/prepcheck/prepcheck/internal/base/floattext"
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
		return floattext.Of(v.float())
	case mir.TypeString:
		return v.text
	case mir.TypeArray:
		return "[" + m.joinItems(v.object, ", ") + "]"
	case mir.TypeMap:
		return "MapBox(size=" + strconv.Itoa(len(v.entries)) + ")"
	case mir.TypeWeak:
		if m.isAlive(v.object) {
			return "WeakRef(alive)"
		}
		return "WeakRef(dropped)"
	default:
		if m.symbols.IsConsole(v.text) {
			return "[ConsoleBox - Mock Implementation]"
		}
		return "<" + v.text + " instance>"
	}
}

// joinItems joins the texts of an array's elements. It keeps its own stack, as arrays can nest to any depth.
func (m *machine) joinItems(root *object, separator string) string {
	type level struct {
		array              *object
		next               int
		separator, closing string
	}
	var text strings.Builder
	var open []level
	write := func(part string) {
		m.spend(1)
		m.spendOn(len(part))
		limit := m.Limits.Memory
		if limit > 0 && int64(text.Len()+len(part)) > limit {
			halt(outcome.MemoryLimit, "the text of an array")
		}
		text.WriteString(part)
	}
	begin := func(array *object, separator, closing string) {
		if array.printing {
			trap(outcome.TrapDepth, "the text of an array that contains itself")
		}
		array.printing = true
		open = append(open, level{array, 0, separator, closing})
	}
	for begin(root, separator, ""); len(open) > 0; {
		top := &open[len(open)-1]
		if top.next == len(top.array.items) {
			top.array.printing = false
			write(top.closing)
			open = open[:len(open)-1]
			continue
		}
		if top.next > 0 {
			write(top.separator)
		}
		item := top.array.items[top.next]
		top.next++
		if item.typ == mir.TypeArray {
			write("[")
			begin(item.object, ", ", "]")
		} else {
			write(m.text(item))
		}
	}
	return text.String()
}

// spell is v where a string is wanted: as a map's key, or an argument of a string's method.
func (m *machine) spell(v value) string {
	if v.typ == mir.TypeNull {
		return "void"
	}
	text := m.text(v)
	m.spendOn(len(text))
	return text
}
