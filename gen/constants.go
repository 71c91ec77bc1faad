package gen

import (
	"math"

	"github.com/prepcheck/prepcheck/mir"
)

var edgeInts = []int64{
	math.MaxInt64, math.MinInt64, math.MaxInt64 - 1, math.MinInt64 + 1, -1, 1 << 31, 1<<31 - 1, -1 << 31, 1 << 32, 1<<32 + 1,
	1 << 53, 1<<53 + 1, 1 << 62, -1 << 62, 63, 64, 65, 255, 256, 1_000_000_007, 3037000500, 9_999_999, 10_000_000,
}

var (
	asciiStrings = []string{"a", "b", "", "k", "ab", "1", "0", "-1", "01", "x y", "Ab", " pad ", "null", "void", "true", "seven77", "eight888", "a longer string", "q\"\\", "%s\n"}
	wideStrings  = []string{"é", "日本", "héllo", "a😀b", "ñandú 日本語"}
	floats       = []float64{1.5, 0.1, 0, 1, 2, -2.5, 0.25, 3, -1, 1e16, 1e-7, 0.3, 1 << 53, 1e308, 5e-324, math.Copysign(0, -1)}
)

func (p *program) smallInt() int64 { return p.between(0, 12) }

func (p *program) intValue() int64 {
	switch p.Intn(10) {
	case 5, 6:
		return -1 - p.between(0, 20)
	case 7:
		return p.between(13, 1000)
	case 8:
		return oneOf(p, edgeInts...)
	case 9:
		if len(p.options.Ints) > 0 {
			return oneOf(p, p.options.Ints...)
		}
		return 1 << p.Intn(8)
	default:
		return p.smallInt()
	}
}

func (f *function) intConst() mir.Value { return f.Int(f.intValue()) }

// stringValue keeps to ASCII unless a search may start inside a character.
func (p *program) stringValue() string {
	switch {
	case !p.has(WideSearch) || !p.chance(30):
		return oneOf(p, asciiStrings...)
	case len(p.options.Strings) > 0 && p.chance(50):
		return oneOf(p, p.options.Strings...)
	}
	return oneOf(p, wideStrings...)
}

// scalarValue returns a constant of any type that the program may hold.
func (p *program) scalarValue() mir.Const {
	switch choice := p.Intn(8); {
	case choice < 2 && p.has(Strings):
		return mir.String(p.stringValue())
	case choice == 2 && p.has(Floats):
		return mir.Float(oneOf(p, floats...))
	case choice == 3:
		return mir.Bool(p.chance(50))
	case choice == 4:
		return mir.Const{}
	case choice == 5:
		return mir.Int(0)
	}
	return mir.Int(p.intValue())
}

// twins are constants that a careless comparison takes for one another.
var twins = [][]mir.Const{
	{mir.Int(1), mir.Bool(true), mir.Float(1), mir.String("1")},
	{mir.Int(0), mir.Bool(false), {}, mir.Float(0), mir.String(""), mir.String("0")},
	{mir.Int(1), mir.String("1"), mir.Float(1)},
	{mir.Float(0), mir.Float(math.Copysign(0, -1))},
	{mir.Int(1 << 53), mir.Int(1<<53 + 1), mir.Float(1 << 53)},
	{mir.Int(math.MaxInt64), mir.Int(math.MaxInt64 - 1), mir.Float(1 << 63)},
	{mir.Int(5), mir.Int(-5), mir.Int(1<<32 + 5), mir.Float(5.5)},
	{mir.String("ab"), mir.String("Ab"), mir.String("ab "), mir.String("ba")},
	{mir.String("a longer string"), mir.String("a longer strinG"), mir.String("a longer string!")},
	{mir.String("null"), {}, mir.String("void")},
	{mir.String("true"), mir.Bool(true)},
	{mir.Float(0.1), mir.Float(0.10000000000000002), mir.Float(0.10000000149011612)},
}

// twinValues returns two such constants.
func (p *program) twinValues() (a, b mir.Const) {
	family := twins[min(p.Intn(len(twins)+4), p.Intn(len(twins)))]
	first := p.Intn(len(family))
	a, b = family[first], family[(first+1+p.Intn(len(family)-1))%len(family)]
	types := a.Type.Set() | b.Type.Set()
	rounds := a == mir.Float(1<<63) || b == mir.Float(1<<63)
	if rounds && !p.has(RoundedEquality) || types.Has(mir.Floats) && !p.has(Floats) || types.Has(mir.Strings) && !p.has(Strings) {
		return mir.Int(1), mir.Bool(true)
	}
	return a, b
}
