package term

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/prepcheck/prepcheck/mir"
)

// Past these sizes joins nest, so that doubling a string again and again stays small.
const (
	maxParts      = 16
	maxJoinedText = 1 << 12
)

// Join returns the strings joined.
func (b *Builder) Join(parts ...*Term) *Term {
	var flat []*Term
	for _, part := range parts {
		if part.Op != Concat || len(part.Args) >= maxParts {
			flat = b.addPart(flat, part)
			continue
		}
		for _, inner := range part.Args {
			flat = b.addPart(flat, inner)
		}
	}
	switch len(flat) {
	case 0:
		return b.String("")
	case 1:
		return flat[0]
	}
	return b.share(Term{Op: Concat, Args: flat, Types: mir.Strings})
}

func (b *Builder) addPart(parts []*Term, part *Term) []*Term {
	last := len(parts) - 1
	switch {
	case part.Op != Const:
	case part.Const.Text == "":
		return parts
	case last >= 0 && parts[last].Op == Const && len(parts[last].Const.Text)+len(part.Const.Text) <= maxJoinedText:
		parts[last] = b.String(parts[last].Const.Text + part.Const.Text)
		return parts
	}
	return append(parts, part)
}

// Length returns a string's count of bytes.
func (b *Builder) Length(s *Term) *Term {
	if s.Op != Concat {
		return b.Apply(ByteCount, s)
	}
	length := b.Int(0)
	for _, part := range s.Args {
		length = b.Add(length, b.Apply(ByteCount, part))
	}
	return length
}

func givingText(name string, eval func(args []mir.Const) string) *Func {
	return &Func{Name: name, Gives: mir.TypeString, Eval: func(args []mir.Const) mir.Const { return mir.String(eval(args)) }}
}

func givingInt(name string, within Range, eval func(args []mir.Const) int64) *Func {
	return &Func{Name: name, Gives: mir.TypeInt, within: within, Eval: func(args []mir.Const) mir.Const { return mir.Int(eval(args)) }}
}

func stringTest(name string, eval func(x, y string) bool) *Func {
	return &Func{Name: name, Gives: mir.TypeBool, Eval: func(args []mir.Const) mir.Const { return mir.Bool(eval(args[0].Text, args[1].Text)) }}
}

// The functions of strings, with their arguments in the order of the methods.
var (
	BoolText  = givingText("boolText", func(a []mir.Const) string { return a[0].String() })
	IntText   = givingText("intText", func(a []mir.Const) string { return strconv.FormatInt(a[0].Bits, 10) })
	FloatText = givingText("floatText", func(a []mir.Const) string { return floatText(a[0].Float()) })
	Substring = givingText("substring", func(a []mir.Const) string { return substring(a[0].Text, a[1].Bits, a[2].Bits) })
	Trimmed   = givingText("trimmed", func(a []mir.Const) string { return strings.TrimSpace(a[0].Text) })

	ByteCount   = givingInt("byteCount", Range{0, maxCount}, func(a []mir.Const) int64 { return int64(len(a[0].Text)) })
	ByteAt      = givingInt("byteAt", Range{-1, math.MaxUint8}, func(a []mir.Const) int64 { return byteAt(a[0].Text, a[1].Bits) })
	IndexOf     = givingInt("indexOf", Range{-1, maxCount}, func(a []mir.Const) int64 { return indexOf(a[0].Text, a[1].Text, a[2].Bits) })
	LastIndexOf = givingInt("lastIndexOf", Range{-1, maxCount}, func(a []mir.Const) int64 { return lastIndexOf(a[0].Text, a[1].Text, a[2].Bits) })
	Position    = givingInt("position", AnyInt, func(a []mir.Const) int64 { return position(a[0].Text) })

	StringLess = stringTest("stringLess", func(x, y string) bool { return x < y })
	StartsWith = stringTest("startsWith", strings.HasPrefix)

	// BoxText takes a box's name. UserBoxText is for a module that has a ConsoleBox of its own.
	BoxText     = givingText("boxText", func(a []mir.Const) string { return boxText(a[0].Text) })
	UserBoxText = givingText("userBoxText", func(a []mir.Const) string { return userBoxText(a[0].Text) })

	// Replaced is not computed, as its result can be far longer than its arguments.
	Replaced = &Func{Name: "replaced", Gives: mir.TypeString}
	// BoxName takes a box.
	BoxName = &Func{Name: "boxName", Gives: mir.TypeString}
	// ArrayText and ContainsItself take an array, and the memories of items, lengths and sizes.
	ArrayText      = &Func{Name: "arrayText", Gives: mir.TypeString}
	ContainsItself = &Func{Name: "containsItself", Gives: mir.TypeBool}
)

// NameOf returns a box's name.
func (b *Builder) NameOf(box *Term) *Term {
	switch {
	case box.Op == Fresh:
		return b.String(box.Const.Text)
	case b.splits(box):
		return b.eachCase(box, b.NameOf)
	}
	return b.Apply(BoxName, box)
}

func userBoxText(name string) string { return "<" + name + " instance>" }

func boxText(name string) string {
	if name == mir.ConsoleBox {
		return "[ConsoleBox - Mock Implementation]"
	}
	return userBoxText(name)
}

func floatText(x float64) string {
	if math.IsInf(x, 0) {
		return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(x, 'f', -1, 64)), "+")
	}
	shortest := strconv.FormatFloat(x, 'f', -1, 64)
	_, decimals, _ := strings.Cut(shortest, ".")
	if decimals == "" {
		return shortest
	}
	awayFromZero := new(big.Rat).SetFloat64(x).FloatString(len(decimals))
	readBack, _ := strconv.ParseFloat(awayFromZero, 64)
	if readBack != x {
		return shortest
	}
	return awayFromZero
}

func clamp(at int64, s string) int { return int(max(0, min(at, int64(len(s))))) }

func substring(s string, from, to int64) string {
	start, end := clamp(from, s), clamp(to, s)
	for _, at := range [2]int{start, end} {
		if at < len(s) && !utf8.RuneStart(s[at]) {
			return ""
		}
	}
	return s[min(start, end):end]
}

func byteAt(s string, at int64) int64 {
	if uint64(at) < uint64(len(s)) {
		return int64(s[at])
	}
	return -1
}

func indexOf(s, part string, from int64) int64 {
	skipped, _, found := strings.Cut(s[clamp(from, s):], part)
	if !found || from > int64(len(s)) {
		return -1
	}
	return int64(clamp(from, s) + len(skipped))
}

func lastIndexOf(s, part string, from int64) int64 {
	return int64(strings.LastIndex(s[:clamp(int64(clamp(from, s)+len(part)), s)], part))
}

func position(s string) int64 {
	n, err := strconv.ParseInt(strings.TrimSpace(s), 10, 64)
	if err != nil {
		return 0
	}
	return n
}
