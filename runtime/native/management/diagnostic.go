package management

import (
	"slices"
	"strconv"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

const flagClass = "com/sun/management/internal/Flag"

// Flag is a -XX flag. Type is HotSpot's name for it, and Origin a constant of VMOption.Origin.
type Flag struct {
	Name, Type, Value, Origin string
	Manageable                bool
}

func (b *Beans) flagNatives(m env.Methods) {
	m.Empty("initialize()V")
	m.Add("getInternalFlagCount()I", func(*env.Thread, env.Args) env.Value { return env.Int(len(b.daemon.Flags())) })
	m.Add("getAllFlagNames()[Ljava/lang/String;", func(t *env.Thread, _ env.Args) env.Value {
		flags := b.daemon.Flags()
		name := func(i int) env.Arg { return t.NewString(flags[i].Name) }
		return t.NewObjects("java/lang/String", len(flags), name).Value()
	})
	m.Add("getFlags([Ljava/lang/String;[L"+flagClass+";I)I", func(t *env.Thread, a env.Args) env.Value {
		flags := b.daemon.Flags()
		if a.Ref(0) != 0 {
			names := stringsIn(t, a.Handle(0))
			flags = slices.DeleteFunc(flags, func(f Flag) bool { return !slices.Contains(names, f.Name) })
		}
		flags = flags[:min(len(flags), a.Ref(1).Length())]
		for i, f := range flags {
			t.SetElement(a.Handle(1), i, newFlag(t, f))
		}
		return env.Int(len(flags))
	})
	for method, text := range map[string]func(t *env.Thread, v env.Value) string{
		"setLongValue(Ljava/lang/String;J)V": func(_ *env.Thread, v env.Value) string {
			return strconv.FormatInt(v.Long(), 10)
		},
		"setDoubleValue(Ljava/lang/String;D)V": func(_ *env.Thread, v env.Value) string {
			return strconv.FormatFloat(v.Double(), 'g', -1, 64)
		},
		"setBooleanValue(Ljava/lang/String;Z)V": func(_ *env.Thread, v env.Value) string {
			return strconv.FormatBool(v.Bool())
		},
		"setStringValue(Ljava/lang/String;Ljava/lang/String;)V": func(t *env.Thread, v env.Value) string {
			return t.String(v.Ref())
		},
	} {
		addVoid(m, method, func(t *env.Thread, a env.Args) {
			name, value := t.String(a.Ref(0)), text(t, a.Value(1))
			orThrow(t, illegalArgument, func() error { return b.daemon.SetFlag(name, value) })
		})
	}
}

func newFlag(t *env.Thread, f Flag) env.Handle {
	const originClass = "com/sun/management/VMOption$Origin"
	var value env.Handle
	switch f.Type { // the daemon's own text always parses
	case "ccstr":
		value = t.NewString(f.Value)
	case "bool":
		value = t.Box('Z', env.Bool(f.Value == "true"))
	case "double":
		number, _ := strconv.ParseFloat(f.Value, 64)
		value = t.Box('D', env.Double(number))
	case "size_t":
		size, _ := strconv.ParseUint(f.Value, 10, 64)
		value = t.Box('J', env.Long(size))
	default:
		number, _ := strconv.ParseInt(f.Value, 10, 64)
		value = t.Box('J', env.Long(number))
	}
	origin := t.Handle(t.GetField(t.Static(originClass, f.Origin), 0).Ref())
	return t.New(flagClass, "(Ljava/lang/String;Ljava/lang/Object;ZZL"+originClass+";)V",
		t.NewString(f.Name), value, env.Bool(f.Manageable), env.Bool(f.Manageable), origin)
}

func (b *Beans) diagnosticNatives(m env.Methods) {
	addVoid(m, "dumpHeap0(Ljava/lang/String;Z)V", func(t *env.Thread, a env.Args) {
		path, live := t.PlatformString(a.Ref(1)), a.Bool(2)
		var err error
		t.Blocked(func() { err = b.daemon.DumpHeap(path, live) })
		sys.CheckIO(t, err)
	})
}

// orThrow runs a call in a safe region, and throws its error as an exception of the given class.
func orThrow(t *env.Thread, exception string, call func() error) {
	var err error
	t.Blocked(func() { err = call() })
	if err != nil {
		t.Throw(exception, err.Error())
	}
}

func stringsIn(t *env.Thread, array env.Handle) []string {
	texts := make([]string, t.NonNull(array.Ref()).Length())
	for i := range texts {
		texts[i] = t.String(t.NonNull(t.Element(array.Ref(), i)))
	}
	return texts
}
