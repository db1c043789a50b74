package management

import (
	"time"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/loader"
)

const (
	extendedCollectorClass = "com/sun/management/internal/GarbageCollectorExtImpl"
	collectorType          = "Ljava/lang/management/GarbageCollectorMXBean;"
	builderType            = "Lcom/sun/management/internal/GcInfoBuilder;"
	gcInfoClass            = "com/sun/management/GcInfo"
	usagesType             = "[L" + usageClass + ";"
)

// collectorClass names the class of collector beans, which is richer if the module jdk.management is there.
func collectorClass(t *env.Thread) string {
	if loader.LoadClass(t, t.VM.Boot, extendedCollectorClass) != nil {
		return extendedCollectorClass
	}
	return "sun/management/GarbageCollectorImpl"
}

func (m *memory) collectorNatives(methods env.Methods) {
	methods.Add("getCollectionCount()J", func(t *env.Thread, a env.Args) env.Value {
		collector := m.managerFor(t, a.Handle(0))
		return env.Long(locked(m, func() int64 { return collector.last.id }))
	})
	methods.Add("getCollectionTime()J", func(t *env.Thread, a env.Args) env.Value {
		collector := m.managerFor(t, a.Handle(0))
		return env.Long(locked(m, func() time.Duration { return collector.time }).Milliseconds())
	})
}

func (m *memory) extendedCollectorNatives(methods env.Methods) {
	const setEnabled = "setNotificationEnabled(Lcom/sun/management/GarbageCollectorMXBean;Z)V"
	addVoid(methods, setEnabled, func(t *env.Thread, a env.Args) {
		collector := m.managerFor(t, a.Handle(1))
		m.mu.Lock()
		defer m.mu.Unlock()
		m.startNotifying(t.VM)
		collector.notifying = a.Bool(2)
	})
}

// gcInfoNatives give GcInfo one attribute beyond the standard ones, as HotSpot does.
func (m *memory) gcInfoNatives(methods env.Methods) {
	methods.Add("getNumGcExtAttributes("+collectorType+")I", env.Constant(env.Int(1)))
	const fillInfo = "fillGcAttributeInfo(" + collectorType + "I[Ljava/lang/String;[C[Ljava/lang/String;)V"
	addVoid(methods, fillInfo, func(t *env.Thread, a env.Args) {
		t.SetElement(a.Handle(3), 0, t.NewString("GcThreadCount"))
		heap.Elements[uint16](a.Ref(4))[0] = 'I'
		t.SetElement(a.Handle(5), 0, t.NewString("Number of GC threads"))
	})
	const lastInfo = "getLastGcInfo0(" + collectorType + "I[Ljava/lang/Object;[C" + usagesType + usagesType + ")"
	methods.Add(lastInfo+"L"+gcInfoClass+";", func(t *env.Thread, a env.Args) env.Value {
		collector := m.managerFor(t, a.Handle(1))
		last := locked(m, func() collection { return collector.last })
		if last.id == 0 {
			return env.Null
		}
		return m.newGcInfo(t, a.Handle(0), &last).Value()
	})
}

func (m *memory) newGcInfo(t *env.Thread, builder env.Handle, c *collection) env.Handle {
	usages := func(all *[maxPools]usage) env.Handle {
		return t.NewObjects(usageClass, len(m.pools), func(i int) env.Arg { return newUsage(t, all[i]) })
	}
	uptime := func(at time.Time) env.Value { return env.Long(at.Sub(m.start).Milliseconds()) }
	return t.New(gcInfoClass, "("+builderType+"JJJ"+usagesType+usagesType+"[Ljava/lang/Object;)V",
		builder, env.Long(c.id), uptime(c.start), uptime(c.end), usages(&c.before), usages(&c.after),
		t.NewArrayOf("java/lang/Object", t.Box('I', env.Int(c.workers))))
}

// announce tells a collector's listeners of its last collection. The caller holds mu.
func (m *memory) announce(collector *manager) {
	bean, c := collector.bean, collector.last
	m.post(func(t *env.Thread) {
		builder := t.Handle(t.CallVirtual(bean, "getGcInfoBuilder", "()"+builderType).Ref())
		const descriptor = "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;L" + gcInfoClass + ";)V"
		t.CallVirtual(bean, "createGCNotification", descriptor, env.Long(c.end.UnixMilli()),
			t.NewString(collector.name), t.NewString(collector.action), t.NewString(string(c.cause)),
			m.newGcInfo(t, builder, &c))
	})
}
