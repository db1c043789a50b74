package lang

import (
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/loader"
	"govm/runtime/nullmessage"
	"govm/runtime/stack"
)

const elementClass = "java/lang/StackTraceElement"

var (
	elementClassObject   = env.RefField{Class: elementClass, Name: "declaringClassObject"}
	elementClassName     = env.RefField{Class: elementClass, Name: "declaringClass"}
	elementMethod        = env.RefField{Class: elementClass, Name: "methodName"}
	elementFile          = env.RefField{Class: elementClass, Name: "fileName"}
	elementLine          = env.Field[int32]{Class: elementClass, Name: "lineNumber"}
	elementModule        = env.RefField{Class: elementClass, Name: "moduleName"}
	elementModuleVersion = env.RefField{Class: elementClass, Name: "moduleVersion"}
	elementLoader        = env.RefField{Class: elementClass, Name: "classLoaderName"}
)

func throwable(m env.Methods) {
	m.Add("fillInStackTrace(I)Ljava/lang/Throwable;", func(t *env.Thread, a env.Args) env.Value {
		t.FillInStackTrace(a.Handle(0))
		return a.Value(0)
	})
}

func nullPointerException(m env.Methods) {
	m.Add("getExtendedNPEMessage()Ljava/lang/String;", func(t *env.Thread, a env.Args) env.Value {
		trace := t.Backtrace(a.Ref(0))
		if !t.VM.ShowCodeDetails || trace.HiddenTop || len(trace.Locations) == 0 {
			return env.Null
		}
		top := trace.Locations[0]
		body := top.Body()
		if body == nil {
			return env.Null
		}
		return t.NewSymbol(nullmessage.For(body.File(), body.Member(), top.BCI())).Value()
	})
}

func stackTraceElement(m env.Methods) {
	const element = "L" + elementClass + ";"
	m.Add("initStackTraceElements(["+element+"Ljava/lang/Throwable;)V", func(t *env.Thread, a env.Args) env.Value {
		return fillElements(t, a.Handle(0), t.Backtrace(a.Ref(1)).Locations)
	})
	m.Add("initStackTraceElements(["+element+"Ljava/lang/Object;I)V", func(t *env.Thread, a env.Args) env.Value {
		return fillElements(t, a.Handle(0), t.ReadBacktrace(a.Ref(1), int(a.Int(2))).Locations)
	})
	m.Add("initStackTraceElement("+element+"Ljava/lang/StackFrameInfo;)V", func(t *env.Thread, a env.Args) env.Value {
		fillElement(t, a.Handle(0), frameMethod(t, a.Ref(1)), frameSource(t, a.Ref(1)))
		return env.Void
	})
}

func fillElements(t *env.Thread, elements env.Handle, locations []stack.Location) env.Value {
	if len(locations) != elements.Ref().Length() {
		t.Throw("java/lang/IndexOutOfBoundsException", "")
	}
	scope := t.Scope()
	for i, l := range locations {
		fillElement(t, t.Handle(t.Element(elements.Ref(), i)), l.Method(), l.Source())
		t.Release(scope)
	}
	return env.Void
}

// NewStackTrace returns a StackTraceElement[] for locations whose classes the caller keeps loaded.
func NewStackTrace(t *env.Thread, locations []stack.Location) env.Handle {
	return t.NewObjects(elementClass, len(locations), func(i int) env.Arg {
		element := t.Allocate(t.Class(elementClass))
		fillElement(t, element, locations[i].Method(), locations[i].Source())
		return element
	})
}

func fillElement(t *env.Thread, element env.Handle, m *class.Method, source stack.Source) {
	assign := func(field *env.RefField, symbol string) {
		if symbol != "" {
			field.Assign(t, element, t.Intern(symbol))
		}
	}
	c := m.Class
	elementClassObject.Assign(t, element, env.Mirror{Class: c})
	elementClassName.Assign(t, element, loader.NameOf(t, c))
	assign(&elementMethod, m.Name)
	assign(&elementFile, source.File)
	assign(&elementModule, c.Module().Name)
	assign(&elementModuleVersion, c.Module().Version)
	*elementLine.At(element.Ref()) = int32(source.Line)
	if !c.Loader.IsBoot() {
		elementLoader.Set(t, element.Ref(), loader.LoaderName.Get(t, c.Loader.Object))
	}
}
