cli-doctor = 检查配置、令牌、Intent 与权限、数据库和模型
