<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars that the engine tests need. Each profile is one class path, which ../run fetches. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>growler</groupId>
  <artifactId>engine-tests</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <iceberg.version>1.12.0</iceberg.version>
    <hadoop.version>3.4.3</hadoop.version>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Iceberg's library with its abstract test suites. -->
    <profile>
      <id>library</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.iceberg</groupId>
          <artifactId>iceberg-core</artifactId>
          <version>${iceberg.version}</version>
        </dependency>
        <dependency>
          <groupId>org.apache.iceberg</groupId>
          <artifactId>iceberg-core</artifactId>
          <version>${iceberg.version}</version>
          <classifier>tests</classifier>
        </dependency>
        <dependency>
          <groupId>org.apache.iceberg</groupId>
          <artifactId>iceberg-api</artifactId>
          <version>${iceberg.version}</version>
          <classifier>tests</classifier>
        </dependency>
        <dependency>
          <groupId>org.apache.hadoop</groupId>
          <artifactId>hadoop-client-runtime</artifactId>
          <version>${hadoop.version}</version>
        </dependency>
        <dependency>
          <groupId>org.junit.platform</groupId>
          <artifactId>junit-platform-console-standalone</artifactId>
          <version>1.14.4</version>
        </dependency>
        <dependency>
          <groupId>org.assertj</groupId>
          <artifactId>assertj-core</artifactId>
          <version>3.27.7</version>
        </dependency>
      </dependencies>
    </profile>

    <!-- Adds the REST Compatibility Kit to `library`, at the kit's own release.
         Jetty is left out, so the kit cannot start its server and test that instead. -->
    <profile>
      <id>kit</id>
      <properties>
        <iceberg.version>1.11.0</iceberg.version>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.apache.iceberg</groupId>
          <artifactId>iceberg-open-api</artifactId>
          <version>${iceberg.version}</version>
          <classifier>tests</classifier>
        </dependency>
        <dependency>
          <groupId>org.apache.iceberg</groupId>
          <artifactId>iceberg-open-api</artifactId>
          <version>${iceberg.version}</version>
          <classifier>test-fixtures</classifier>
        </dependency>
      </dependencies>
    </profile>

    <!-- The name carries the Spark version, which must match pyspark in ../../requirements.txt. -->
    <profile>
      <id>spark</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.iceberg</groupId>
          <artifactId>iceberg-spark-runtime-4.1_2.13</artifactId>
          <version>${iceberg.version}</version>
        </dependency>
        <dependency>
          <groupId>org.apache.iceberg</groupId>
          <artifactId>iceberg-aws-bundle</artifactId>
          <version>${iceberg.version}</version>
        </dependency>
        <dependency>
          <groupId>org.apache.iceberg</groupId>
          <artifactId>iceberg-gcp-bundle</artifactId>
          <!-- It holds only Google's libraries, so its release need not be the runtime's. -->
          <version>1.11.0</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
