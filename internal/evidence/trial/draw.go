package trial

import (
	"crypto/sha256"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// drawer makes up values. It is seeded, so a check always tries the same ones.
type drawer struct {
	*rand.Rand
	*usage
	// pool holds, by type, the constants of the code under trial and the values seen in its runs.
	pool [mir.NumTypes][]mir.Const
	// sensible keeps to the types that the code wants.
	sensible bool
	room     int // for further elements and fields of the value that is being drawn
}

func newDrawer(u *usage, seed string) *drawer {
	return &drawer{Rand: rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed)))), usage: u}
}

// Inventor returns the hook that makes up the answers of a module's events, each to suit what is done with it.
func Inventor(m *mir.Module) func(outcome.Place) (outcome.Value, bool) {
	var invent func(outcome.Place) (outcome.Value, bool)
	return func(at outcome.Place) (outcome.Value, bool) {
		if invent == nil { // most runs have no event
			d := newDrawer(newUsage(m), "")
			d.sensible, invent = true, d.inventor()
		}
		return invent(at)
	}
}

func (d *drawer) inventor() func(outcome.Place) (outcome.Value, bool) {
	const mostInvented = 256
	invented := 0
	return func(at outcome.Place) (outcome.Value, bool) {
		invented++
		if invented > mostInvented {
			return outcome.Value{}, false
		}
		return d.draw(d.value(node{at.Function, at.Instr.Dst})), true
	}
}

func pick[T any](d *drawer, items []T) T { return items[d.IntN(len(items))] }

func (d *drawer) oneIn(n int) bool { return d.IntN(n) == 0 }

// remember adds a constant to the pool.
func (d *drawer) remember(c mir.Const) {
	const mostOfType, longestText = 128, 256
	pool := &d.pool[c.Type]
	if len(*pool) < mostOfType && len(c.Text) <= longestText && c.Type.Set().Within(mir.Scalars) && !slices.Contains(*pool, c) {
		*pool = append(*pool, c)
	}
}

var (
	edgeInts = []int64{
		0, 1, -1, 2, -2, 3, -3, 7, -7, 63, 64, 65, 127, 128, 255, 256, 65535, 65536, math.MaxInt32, math.MaxInt32 + 1, math.MinInt32,
		math.MaxUint32, math.MaxUint32 + 1, 1<<53 + 1, math.MaxInt64, math.MaxInt64 - 1, math.MinInt64, math.MinInt64 + 1,
	}
	edgeFloats  = []float64{0, math.Copysign(0, -1), 1, -1, 0.5, 0.1, -2.5, 1e16, math.MaxFloat64, math.Inf(1), math.NaN()}
	edgeStrings = []string{"", "a", "b", "ab", "abc", "Hello, World", "0", "1", "42", "-7", " ", " x ", "é", "日本", "\n", "true"}
	usualTypes  = []mir.Type{mir.TypeInt, mir.TypeInt, mir.TypeInt, mir.TypeString, mir.TypeString, mir.TypeBool}
	everyType   = slices.Collect((mir.AnyType &^ mir.Weaks).Each())
)

// scalar draws a constant of a type. near holds those that the code has to do with.
func (d *drawer) scalar(t mir.Type, near []mir.Const) mir.Const {
	var known *mir.Const
	if len(near) > 0 && d.oneIn(2) {
		known = &near[d.IntN(len(near))]
	}
	if (known == nil || known.Type != t) && len(d.pool[t]) > 0 && d.oneIn(3) {
		known = &d.pool[t][d.IntN(len(d.pool[t]))]
	}
	if known != nil && known.Type == t {
		return d.vary(*known)
	}
	switch t {
	case mir.TypeBool:
		return mir.Bool(d.oneIn(2))
	case mir.TypeInt:
		return mir.Int(pick(d, []int64{pick(d, edgeInts), d.Int64N(4), d.Int64N(10), d.Int64N(200) - 100, int64(d.Uint64()) >> d.IntN(64)}))
	case mir.TypeFloat:
		return mir.Float(pick(d, edgeFloats))
	case mir.TypeString:
		return mir.String(pick(d, edgeStrings))
	default:
		return mir.Const{}
	}
}

// vary returns a constant, or one close to it.
func (d *drawer) vary(c mir.Const) mir.Const {
	const longestText = 1024
	switch {
	case d.oneIn(2):
	case c.Type == mir.TypeInt:
		c.Bits = pick(d, []int64{c.Bits + 1, c.Bits - 1, -c.Bits, 2 * c.Bits, c.Bits / 2})
	case c.Type == mir.TypeFloat:
		c = mir.Float(c.Float() + pick(d, []float64{1, -1, 0.5}))
	case c.Type == mir.TypeString && len(c.Text) < longestText:
		letters := []rune(c.Text)
		at := d.IntN(len(letters) + 1)
		head, tail, more := string(letters[:at]), string(letters[at:]), d.scalar(mir.TypeString, nil).Text
		c.Text = pick(d, []string{c.Text + more, more + c.Text, head + more + tail, head})
	}
	return c
}

func (d *drawer) draw(w *want) outcome.Value {
	const mostParts = 48
	d.room = mostParts
	return d.nested(w, 0)
}

func (d *drawer) typeFor(w *want) mir.Type {
	switch {
	case !d.sensible && d.oneIn(12):
		return pick(d, everyType)
	case slices.Contains(w.constants, mir.Const{}) && d.oneIn(5):
		return mir.TypeNull
	case len(w.types) == 0:
		return pick(d, usualTypes)
	}
	const attempts = 6
	t := pick(d, w.types)
	for i := 0; i < attempts && !w.possible.Has(t.Set()); i++ {
		t = pick(d, w.types)
	}
	return t
}

func (d *drawer) nested(w *want, depth int) outcome.Value {
	const deepest, longest = 4, 5
	t := d.typeFor(w)
	if !t.Set().Within(mir.References) {
		return outcome.Value{Const: d.scalar(t, w.constants)}
	}
	if depth > deepest {
		return outcome.Value{}
	}
	if t == mir.TypeBox {
		return d.box(w, depth)
	}
	v := outcome.Value{Const: mir.Const{Type: t}, Contents: &outcome.Contents{}}
	for count := d.IntN(longest + 1); count > 0 && d.room > 0; count-- {
		d.room--
		d.insert(v, d.nested(d.elementOf(w), depth+1), w.constants)
	}
	return v
}

// insert adds an element to an array, or an entry to a map.
func (d *drawer) insert(collection, item outcome.Value, keys []mir.Const) {
	if collection.Type == mir.TypeArray {
		collection.Contents.Items = append(collection.Contents.Items, item)
		return
	}
	key := d.scalar(mir.TypeString, keys).Text
	if d.oneIn(4) {
		key = d.scalar(mir.TypeInt, keys).String()
	}
	put(collection.Contents, key, item)
}

func put(contents *outcome.Contents, key string, item outcome.Value) {
	at, present := slices.BinarySearch(contents.Keys, key)
	if !present {
		contents.Keys, contents.Items = slices.Insert(contents.Keys, at, key), slices.Insert(contents.Items, at, item)
	}
}

// box draws a box with the fields that the code reads. If the module has none that fits, its methods are events.
func (d *drawer) box(w *want, depth int) outcome.Value {
	v := outcome.MadeUpBox("Unknown", d.Int64N(1000))
	if len(w.boxes) > 0 {
		v = outcome.Value{Const: mir.Const{Type: mir.TypeBox, Text: pick(d, w.boxes)}, Contents: &outcome.Contents{}}
	}
	fields := slices.Clone(w.fields)
	for _, field := range d.declared[v.Text] {
		if d.room > 0 && d.readers[field.Name] != nil && !slices.Contains(w.fields, field.Name) {
			fields = append(fields, field.Name)
		}
	}
	for _, field := range fields {
		d.room--
		if d.room < 0 && depth > 1 {
			break
		}
		item := d.nested(d.field(field), depth+1)
		exact, checked := d.symbols.FieldRange(v.Text, field)
		if field == mir.VariantTagField || checked && (item.Type != mir.TypeInt || !exact.Holds(item.Bits)) {
			item = outcome.Value{Const: mir.Int(d.Int64N(3))}
		}
		if item.Type != mir.TypeNull {
			put(v.Contents, field, item)
		}
	}
	return v
}

// argument draws one for a parameter. The receiver of a method is mostly its own box.
func (d *drawer) argument(f *mir.Function, position int) outcome.Value {
	w := *d.value(node{f, f.Params[position]})
	_, isMethod := f.Overridable()
	if position == 0 && isMethod {
		box, _, _ := strings.Cut(f.Name, ".")
		w.types, w.boxes = []mir.Type{mir.TypeBox}, []string{box}
	}
	return d.draw(&w)
}
