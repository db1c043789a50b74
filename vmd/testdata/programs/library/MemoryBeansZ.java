// flags: -Xmx128m -XX:MaxMetaspaceSize=200m -XX:+UseZGC

public class MemoryBeansZ {
    public static void main(String[] args) throws Exception { MemoryBeans.main(args); }
}
