// flags: -Xmx128m -XX:MaxMetaspaceSize=200m -XX:+UseG1GC

public class MemoryBeansG1 {
    public static void main(String[] args) throws Exception { MemoryBeans.main(args); }
}
