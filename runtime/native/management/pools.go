package management

import (
	"slices"

	"govm/runtime/env"
	"govm/runtime/loader"
)

const (
	poolClass    = "sun/management/MemoryPoolImpl"
	managerClass = "sun/management/MemoryManagerImpl"
	poolType     = "java/lang/management/MemoryPoolMXBean"
	managerType  = "java/lang/management/MemoryManagerMXBean"
	usageClass   = "java/lang/management/MemoryUsage"
)

var (
	poolName    = env.RefField{Class: poolClass, Name: "name"}
	managerName = env.RefField{Class: managerClass, Name: "name"}
)

func newUsage(t *env.Thread, u usage) env.Handle {
	return t.New(usageClass, "(JJJJ)V", env.Long(u.initial), env.Long(u.used), env.Long(u.committed), env.Long(u.max))
}

func currentSizes(t *env.Thread) sizes { return sizes{new(t.VM.Collector.Usage()), loader.Metaspace()} }

// locked returns what read does with mu held.
func locked[T any](m *memory, read func() T) T {
	m.mu.Lock()
	defer m.mu.Unlock()
	return read()
}

func (b *Beans) memoryNatives(m env.Methods) {
	m.Add("getMemoryPools0()[L"+poolType+";", func(t *env.Thread, _ env.Args) env.Value {
		return b.poolBeans(t, b.pools)
	})
	m.Add("getMemoryManagers0()[L"+managerType+";", func(t *env.Thread, _ env.Args) env.Value {
		return b.managerBeans(t, b.managers)
	})
	m.Add("setVerboseGC(Z)V", b.setVerbose(GCLog, 1))
	m.Add("getMemoryUsage0(Z)L"+usageClass+";", func(t *env.Thread, a env.Args) env.Value {
		if isHeap := a.Bool(1); isHeap {
			return newUsage(t, b.whole.usage(currentSizes(t))).Value()
		}
		return newUsage(t, b.nonHeapUsage(currentSizes(t))).Value()
	})
}

// nonHeapUsage is the sum of the pools, as on HotSpot, although the metaspace includes the class space.
func (m *memory) nonHeapUsage(s sizes) (sum usage) {
	for _, p := range m.pools {
		if u := p.usage(s); !p.isHeap {
			limit := sum.max + u.max
			if sum.max == undefined || u.max == undefined {
				limit = undefined
			}
			sum = usage{sum.initial + u.initial, sum.used + u.used, sum.committed + u.committed, limit}
		}
	}
	return sum
}

func (m *memory) poolNatives(methods env.Methods) {
	// Each of these works on the receiver's pool, between two looks at the present sizes.
	onPool := func(t *env.Thread, a env.Args, act func(p *pool, now usage) usage) usage {
		p, s := m.poolFor(t, a), currentSizes(t)
		return locked(m, func() usage {
			defer m.observe(s)
			m.observe(s)
			return act(p, p.usage(s))
		})
	}
	getter := func(name string, get func(p *pool, now usage) usage) {
		methods.Add(name+"()L"+usageClass+";", func(t *env.Thread, a env.Args) env.Value {
			if name == "getCollectionUsage0" && !m.poolFor(t, a).isHeap {
				return env.Null
			}
			return newUsage(t, onPool(t, a, get)).Value()
		})
	}
	setter := func(method string, set func(t *env.Thread, a env.Args, p *pool)) {
		addVoid(methods, method, func(t *env.Thread, a env.Args) {
			onPool(t, a, func(p *pool, now usage) usage {
				set(t, a, p)
				return now
			})
		})
	}
	getter("getUsage0", func(_ *pool, now usage) usage { return now })
	getter("getPeakUsage0", func(p *pool, _ usage) usage { return p.peak })
	getter("getCollectionUsage0", func(p *pool, _ usage) usage { return p.collected })
	setter("resetPeakUsage0()V", func(_ *env.Thread, _ env.Args, p *pool) { p.peak = usage{} })
	setter("setUsageThreshold0(JJ)V", func(_ *env.Thread, a env.Args, p *pool) {
		p.usageSensor.threshold = a.Long(2)
		m.wake()
	})
	setter("setCollectionThreshold0(JJ)V", func(_ *env.Thread, a env.Args, p *pool) {
		p.collectionSensor.threshold = a.Long(2)
		if p.collectionSensor.on && !p.collectionSensor.exceededBy(p.collected) {
			m.updateSensor(&p.collectionSensor, p.collected)
		}
	})
	setter("setPoolUsageSensor(Lsun/management/Sensor;)V", func(t *env.Thread, a env.Args, p *pool) {
		m.connect(t, &p.usageSensor, a.Handle(1))
	})
	setter("setPoolCollectionSensor(Lsun/management/Sensor;)V", func(t *env.Thread, a env.Args, p *pool) {
		m.connect(t, &p.collectionSensor, a.Handle(1))
	})
	methods.Add("getMemoryManagers0()[L"+managerType+";", func(t *env.Thread, a env.Args) env.Value {
		p := m.poolFor(t, a)
		isUnrelated := func(of *manager) bool { return !slices.Contains(of.pools, p) }
		return m.managerBeans(t, slices.DeleteFunc(slices.Clone(m.managers), isUnrelated))
	})
}

func (m *memory) managerNatives(methods env.Methods) {
	methods.Add("getMemoryPools0()[L"+poolType+";", func(t *env.Thread, a env.Args) env.Value {
		return m.poolBeans(t, m.managerFor(t, a.Handle(0)).pools)
	})
}

func (m *memory) poolFor(t *env.Thread, a env.Args) *pool {
	return named(t, m.pools, t.String(poolName.Get(t, a.Ref(0))), func(p *pool) string { return p.name })
}

func (m *memory) managerFor(t *env.Thread, bean env.Handle) *manager {
	name := t.String(managerName.Get(t, t.NonNull(bean.Ref())))
	return named(t, m.managers, name, func(of *manager) string { return of.name })
}

func named[T any](t *env.Thread, all []T, name string, nameOf func(T) string) T {
	i := slices.IndexFunc(all, func(item T) bool { return nameOf(item) == name })
	if i < 0 {
		t.Throw(illegalArgument, "the VM has no "+name)
	}
	return all[i]
}

// once returns the bean that a slot holds. Of threads that race to fill it, the first wins.
func (m *memory) once(t *env.Thread, slot *env.Handle, create func() env.Handle) env.Handle {
	if bean := locked(m, func() env.Handle { return *slot }); !bean.IsNull() {
		return bean
	}
	created := create()
	return locked(m, func() env.Handle {
		if slot.IsNull() {
			*slot = t.VM.Global(created.Ref())
		}
		return *slot
	})
}

func (m *memory) poolBeans(t *env.Thread, pools []*pool) env.Value {
	firstThreshold := func(supported bool) env.Value {
		if supported {
			return env.Long(0)
		}
		return env.Long(undefined)
	}
	return t.NewObjects(poolType, len(pools), func(i int) env.Arg {
		p := pools[i]
		return m.once(t, &p.bean, func() env.Handle {
			return t.New(poolClass, "(Ljava/lang/String;ZJJ)V", t.NewString(p.name), env.Bool(p.isHeap),
				firstThreshold(p.watchable), firstThreshold(p.isHeap))
		})
	}).Value()
}

func (m *memory) managerBeans(t *env.Thread, managers []*manager) env.Value {
	return t.NewObjects(managerType, len(managers), func(i int) env.Arg {
		of := managers[i]
		return m.once(t, &of.bean, func() env.Handle {
			className := managerClass
			if of.action != "" {
				className = collectorClass(t)
			}
			return t.New(className, "(Ljava/lang/String;)V", t.NewString(of.name))
		})
	}).Value()
}
