package management

import (
	"slices"

	"govm/runtime/vm"
)

const (
	poolClass    = "sun/management/MemoryPoolImpl"
	managerClass = "sun/management/MemoryManagerImpl"
	poolType     = "java/lang/management/MemoryPoolMXBean"
	managerType  = "java/lang/management/MemoryManagerMXBean"
	usageClass   = "java/lang/management/MemoryUsage"
)

var (
	poolName    = vm.RefField{Class: poolClass, Name: "name"}
	managerName = vm.RefField{Class: managerClass, Name: "name"}
)

func newUsage(t *vm.Thread, u usage) vm.Handle {
	return t.New(usageClass, "(JJJJ)V", vm.Long(u.initial), vm.Long(u.used), vm.Long(u.committed), vm.Long(u.max))
}

func present(t *vm.Thread) sizes { return sizes{new(t.VM.Collector.Usage()), t.VM.Metaspace()} }

// locked returns what read does with mu held.
func locked[T any](m *memory, read func() T) T {
	m.mu.Lock()
	defer m.mu.Unlock()
	return read()
}

func (b *Beans) memoryNatives(m vm.Methods) {
	m.Add("getMemoryPools0()[L"+poolType+";", func(t *vm.Thread, _ vm.Args) vm.Value { return b.poolBeans(t, b.pools) })
	m.Add("getMemoryManagers0()[L"+managerType+";", func(t *vm.Thread, _ vm.Args) vm.Value { return b.managerBeans(t, b.managers) })
	m.Add("setVerboseGC(Z)V", b.setVerbose(GCLog, 1))
	m.Add("getMemoryUsage0(Z)L"+usageClass+";", func(t *vm.Thread, a vm.Args) vm.Value {
		if isHeap := a.Bool(1); isHeap {
			return newUsage(t, b.whole.usage(present(t))).Value()
		}
		return newUsage(t, b.nonHeapUsage(present(t))).Value()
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

func (m *memory) poolNatives(methods vm.Methods) {
	// Each of these works on the receiver's pool, between two looks at the present sizes.
	onPool := func(t *vm.Thread, a vm.Args, act func(p *pool, now usage) usage) usage {
		p, s := m.poolFor(t, a), present(t)
		return locked(m, func() usage {
			defer m.observe(s)
			m.observe(s)
			return act(p, p.usage(s))
		})
	}
	getter := func(name string, get func(p *pool, now usage) usage) {
		methods.Add(name+"()L"+usageClass+";", func(t *vm.Thread, a vm.Args) vm.Value {
			if name == "getCollectionUsage0" && !m.poolFor(t, a).isHeap {
				return vm.Null
			}
			return newUsage(t, onPool(t, a, get)).Value()
		})
	}
	setter := func(method string, set func(t *vm.Thread, a vm.Args, p *pool)) {
		addVoid(methods, method, func(t *vm.Thread, a vm.Args) {
			onPool(t, a, func(p *pool, now usage) usage {
				set(t, a, p)
				return now
			})
		})
	}
	getter("getUsage0", func(_ *pool, now usage) usage { return now })
	getter("getPeakUsage0", func(p *pool, _ usage) usage { return p.peak })
	getter("getCollectionUsage0", func(p *pool, _ usage) usage { return p.collected })
	setter("resetPeakUsage0()V", func(_ *vm.Thread, _ vm.Args, p *pool) { p.peak = usage{} })
	setter("setUsageThreshold0(JJ)V", func(_ *vm.Thread, a vm.Args, p *pool) {
		p.usageSensor.threshold = a.Long(2)
		m.wake()
	})
	setter("setCollectionThreshold0(JJ)V", func(_ *vm.Thread, a vm.Args, p *pool) {
		if p.collectionSensor.threshold = a.Long(2); p.collectionSensor.on && !p.collectionSensor.exceededBy(p.collected) {
			m.trip(&p.collectionSensor, p.collected)
		}
	})
	setter("setPoolUsageSensor(Lsun/management/Sensor;)V", func(t *vm.Thread, a vm.Args, p *pool) { m.connect(t, &p.usageSensor, a.Handle(1)) })
	setter("setPoolCollectionSensor(Lsun/management/Sensor;)V", func(t *vm.Thread, a vm.Args, p *pool) { m.connect(t, &p.collectionSensor, a.Handle(1)) })
	methods.Add("getMemoryManagers0()[L"+managerType+";", func(t *vm.Thread, a vm.Args) vm.Value {
		p := m.poolFor(t, a)
		return m.managerBeans(t, slices.DeleteFunc(slices.Clone(m.managers), func(of *manager) bool { return !slices.Contains(of.pools, p) }))
	})
}

func (m *memory) managerNatives(methods vm.Methods) {
	methods.Add("getMemoryPools0()[L"+poolType+";", func(t *vm.Thread, a vm.Args) vm.Value {
		return m.poolBeans(t, m.managerFor(t, a.Handle(0)).pools)
	})
}

func (m *memory) poolFor(t *vm.Thread, a vm.Args) *pool {
	return named(t, m.pools, t.String(poolName.Get(t, a.Ref(0))), func(p *pool) string { return p.name })
}

func (m *memory) managerFor(t *vm.Thread, bean vm.Handle) *manager {
	return named(t, m.managers, t.String(managerName.Get(t, t.NonNull(bean.Ref()))), func(of *manager) string { return of.name })
}

func named[T any](t *vm.Thread, all []T, name string, nameOf func(T) string) T {
	i := slices.IndexFunc(all, func(item T) bool { return nameOf(item) == name })
	if i < 0 {
		t.Throw(illegalArgument, "the VM has no "+name)
	}
	return all[i]
}

// once returns the bean that a slot holds. Of threads that race to fill it, the first wins.
func (m *memory) once(t *vm.Thread, slot *vm.Handle, create func() vm.Handle) vm.Handle {
	if bean := locked(m, func() vm.Handle { return *slot }); !bean.IsNull() {
		return bean
	}
	created := create()
	return locked(m, func() vm.Handle {
		if slot.IsNull() {
			*slot = t.VM.Global(created.Ref())
		}
		return *slot
	})
}

func (m *memory) poolBeans(t *vm.Thread, pools []*pool) vm.Value {
	firstThreshold := func(supported bool) vm.Value {
		if supported {
			return vm.Long(0)
		}
		return vm.Long(undefined)
	}
	return t.NewObjects(poolType, len(pools), func(i int) vm.Arg {
		p := pools[i]
		return m.once(t, &p.bean, func() vm.Handle {
			return t.New(poolClass, "(Ljava/lang/String;ZJJ)V", t.NewString(p.name), vm.Bool(p.isHeap), firstThreshold(p.watchable), firstThreshold(p.isHeap))
		})
	}).Value()
}

func (m *memory) managerBeans(t *vm.Thread, managers []*manager) vm.Value {
	return t.NewObjects(managerType, len(managers), func(i int) vm.Arg {
		of := managers[i]
		return m.once(t, &of.bean, func() vm.Handle {
			className := managerClass
			if of.action != "" {
				className = collectorClass(t)
			}
			return t.New(className, "(Ljava/lang/String;)V", t.NewString(of.name))
		})
	}).Value()
}
