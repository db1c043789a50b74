// flags: -Xmx128m -XX:MaxMetaspaceSize=200m -XX:+UseParallelGC

public class MemoryBeansParallel {
    public static void main(String[] args) throws Exception { MemoryBeans.main(args); }
}
